"""The processes that a preview keeps, without MkDocs."""

import json
import threading
from dataclasses import replace

import psutil
import pytest
from scratch import PATIENCE, eventually, printed

from coursepress.read.course import Course
from coursepress.run.kept import pool
from coursepress.run.runner import Runner
from coursepress.store.store import Store


class Bench:
    def __init__(self, scratch):
        self.scratch, self.pool = scratch, pool.Pool(threading.Event())

    def course(self):
        return Course(self.scratch.root / "mkdocs.yml")

    def run(self, *names):
        course = self.course()
        self.pool.use(course, 3, PATIENCE)
        runner = Runner(course, Store(course.cache), names)
        eventually(lambda: self.pool.run_ahead(runner))
        return self.pool.take_results(runner.jobs)

    def try_out(self, name, old, new):
        """What the example prints after an edit, or None if it has no process."""
        file = self.scratch.root / self.course().examples[name].path
        file.write_text(file.read_text().replace(old, new))
        example = self.course().examples[name]
        if not self.pool.try_out(example):
            return None
        result = eventually(lambda: self.pool.tried(example)).result
        return str(result.fault or printed(result.run))

    def processes(self):
        folder = str(self.scratch.root / "examples")
        return [x for x in psutil.process_iter(["cwd"]) if x.info["cwd"] == folder]


@pytest.fixture
def bench(new_course):
    made = []
    yield lambda files: made.append(Bench(new_course(files))) or made[0]
    made[0].pool.close()
    eventually(lambda: not made[0].processes())


SCRIPT = """
    import atexit, optree
    from concurrent.futures import ThreadPoolExecutor
    atexit.register(print, "at exit")
    file = open("made", "w")
    file.write("unflushed")
    # %%
    file = open("made")
    print(file.read())
    # %%
    print(ThreadPoolExecutor().submit(optree.tree_leaves, {"a": [1]}).result())
"""
TASK = """
    import shared
    # %% task
    def twice():
        ### BEGIN SOLUTION
        return shared.N * 2
        ### END SOLUTION
    # %% tags=["check"]
    try:
        assert twice() == 2
    except KeyError:
        pass
    # %%
    print("first", twice())
"""
CELLS = [{"cell_type": "code", "source": x} for x in ("n = 3", "%env A=1\nprint(n + 1)")]


def test_a_kept_run_is_that_of_a_build_and_its_process_still_works(bench):
    examples = {"script.py": SCRIPT, "task.py": TASK, "book.ipynb": json.dumps({"cells": CELLS})}
    kept = bench({f"examples/{x}": y for x, y in examples.items()} | {"src/shared.py": "N = 1"})
    results = kept.run("script", "task", "book")
    kept.scratch.write({"examples/made": None})
    for name, built in kept.scratch.run().done.items():
        ours = replace(results.pop(name).run, seconds=0, outputs_digest="", values={})
        assert vars(ours.dependencies) == vars(built.dependencies)
        assert ours == replace(built, seconds=0, outputs_digest="", values={})
    assert not results
    assert kept.try_out("script", "[1]", "[2, 3]") == "unflushed\n[2, 3]\n"
    assert kept.try_out("task", "first", "second") == "second 2\n"
    assert kept.try_out("book", "n + 1", "n + 2").endswith("5\n")

    kept.pool.files_changed({"src/shared.py", "examples/made"})
    eventually(lambda: len(kept.processes()) == 2)
    assert kept.try_out("script", "[2, 3]", "[4]") == "unflushed\n[4]\n"


def test_processes_are_bounded_in_number_and_memory(bench, monkeypatch):
    kept = bench({f"examples/{name}.py": "print(1)" for name in "abcd"})
    kept.run("a")
    kept.run("b", "c", "d")
    eventually(lambda: len(kept.processes()) == pool.MOST_KEPT)
    assert kept.try_out("a", "1", "2") is None
    assert kept.try_out("b", "1", "2") == "2\n"
    monkeypatch.setattr(pool, "MOST_MEMORY", 1.5 * kept.processes()[0].memory_info().rss)
    kept.run()
    eventually(lambda: len(kept.processes()) == 1)
    assert kept.try_out("b", "2", "3") == "3\n"


def test_nothing_is_kept_that_could_write_unseen_or_block_the_next_run(bench):
    examples = {
        "log": "log = open('log', 'a')",
        "port": "import socket\nserver = socket.create_server(('127.0.0.1', 0))",
        "child": "import subprocess\nchild = subprocess.Popen(['sleep', '999'])\n# %%\nprint(1)",
    }
    kept = bench({f"examples/{name}.py": code for name, code in examples.items()})
    assert kept.run(*examples).keys() == examples.keys()
    eventually(lambda: len(kept.processes()) == 1)
    assert kept.try_out("child", "(1)", "(2)") == "2\n"
