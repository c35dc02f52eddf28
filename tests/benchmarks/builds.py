"""Time the publisher on this course.

Run `python tests/benchmarks/builds.py [course] [serve]` on a quiet Linux machine. It works
on copies, so the checkout's own store stays as it is.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import psutil
import yaml
from playwright.sync_api import sync_playwright

from coursepress.host.theme import EXTENSIONS
from coursepress.render.browser import FLAGS, working_program

sys.path.append(str(Path(__file__).parents[1]))
from scratch import PROJECT, Scratch

REPEATS = 5


def seconds(course, command):
    start = time.perf_counter()
    course.call(command)
    return time.perf_counter() - start


def typical(course, command):
    course.call(command)
    return median(seconds(course, command) for _ in range(REPEATS))


def cold(course):
    """A first build's time, and the peak of the memory that its processes hold between them."""
    start, peak, mark = time.perf_counter(), 0, str(course.root)
    env = {"MEASURED": mark}  # the examples' processes are not all the build's descendants
    with course.start("coursepress build --strict", env, stdout=subprocess.DEVNULL) as build:
        while build.poll() is None:
            own = [x for x in psutil.process_iter(["environ"]) if mark in str(x.info["environ"])]
            family = {*own, *psutil.Process(build.pid).children(recursive=True)}
            peak = max(peak, sum(map(_memory, family)))
            time.sleep(0.5)
    assert build.returncode == 0
    return f"{time.perf_counter() - start:.0f} s, {peak / 1e9:.1f} GB"


def _memory(process):
    try:
        return process.memory_full_info().pss
    except psutil.Error:
        return 0


def against_mkdocs(course):
    settings = yaml.safe_load((course.root / "mkdocs.yml").read_text())
    settings["plugins"] = [x for x in settings["plugins"] if "coursepress" not in x]
    settings["markdown_extensions"] = settings.get("markdown_extensions", []) + EXTENSIONS
    course.write({"plain.yml": yaml.safe_dump(settings)})
    ours, plain = (typical(course, f"mkdocs build -f {x}.yml") for x in ("mkdocs", "plain"))
    return f"{ours:.2f} s, plain MkDocs {plain:.2f} s: {ours / plain:.2f} times"


def prose_edit(course, path, repeats=REPEATS):
    """Builds with an edit and with no change take turns, since the machine's speed drifts."""
    page, edited, same = course.root / path, [], []
    for _ in range(repeats):
        page.write_text(page.read_text() + "\nOne more sentence.\n")
        edited.append(seconds(course, "coursepress build"))
        same.append(seconds(course, "coursepress build"))
    edit, none = median(edited), median(same)
    return f"no change {none:.1f} s, prose edit {edit:.1f} s: {edit / none:.2f} times"


def this_course(folder):
    for name in ("docs", "examples", "src/boundaries", ".github"):
        shutil.copytree(PROJECT / name, folder / name)
    for name in ("mkdocs.yml", "references.bib", "pyproject.toml"):
        shutil.copy(PROJECT / name, folder)
    (folder / "node_modules").symlink_to(PROJECT / "node_modules")
    os.environ["PYTHONPATH"] = str(folder / "src")  # ahead of the checkout's own library
    return Scratch(folder)


def whole(folder):
    course = this_course(folder)
    yield "cold build with handouts", cold(course)
    yield "no change, mkdocs build", against_mkdocs(course)
    for words in ("run", "status", "--help", "--version"):
        yield f"no change, coursepress {words}", f"{typical(course, f'coursepress {words}'):.2f} s"
    yield "coursepress build", prose_edit(course, "docs/lessons/circles.md")
    yield "coursepress new", f"{seconds(course, 'coursepress new extra'):.2f} s"
    yield "coursepress init", f"{seconds(course, 'coursepress init fresh'):.2f} s"


def serve(folder):
    course = this_course(folder)
    if (PROJECT / ".cache").exists():
        shutil.copytree(PROJECT / ".cache", folder / ".cache")
    with course.served(folder / "log") as address, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=working_program(), args=FLAGS).new_page()
        page.goto(f"{address}lessons/xor/")

        def until_seen(path, edit):
            time.sleep(8)  # an author reads before the next edit
            file, words = folder / path, f"Mark{random.getrandbits(40)}"
            start = time.perf_counter()
            file.write_text(edit(file.read_text(), words))
            page.get_by_text(words).first.wait_for(state="attached", timeout=0)
            return time.perf_counter() - start

        prose = [until_seen("docs/lessons/xor.md", "{}\n{}\n".format) for _ in range(REPEATS)]
        yield "serve, prose edit", f"{median(prose):.2f} s"

        def print_in_data(text, words):
            return text.replace("# %% data\n", f"# %% data\nprint('{words}')\n")

        code = [until_seen("examples/xor.py", print_in_data) for _ in range(3)]
    alone = seconds(Scratch(folder / "examples"), "python xor.py")
    edits = ", ".join(f"{x:.1f}" for x in code)
    yield "serve, three edits to xor.py", f"{edits} s; python xor.py {alone:.1f} s"


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    parts = {"course": whole, "serve": serve}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as temporary:
            for what, result in parts[part](Path(temporary)):
                print(f"| {what} | {result} |", flush=True)
