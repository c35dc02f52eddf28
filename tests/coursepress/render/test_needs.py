import pytest

from coursepress.document.results import Results
from coursepress.read import gaps
from coursepress.read.course import Course
from coursepress.render.needs import NeedsFinder
from coursepress.store.dependencies import Dependencies
from coursepress.store.runs import Run
from coursepress.store.store import Store

READER = """
    # %%
    import ctypes, functools
    def load(name):
        return open(f"../data/{name}.csv").read()
    def load_in_c(name):
        ctypes.CDLL(None).open(f"../data/{name}.csv".encode(), 0)
    cached = functools.cache(open)
    name = "own"
    load(name)
    # %% tags=["solution"]
    import _table
    name = "held"
    load(name)
    load("both"), load_in_c("held-c"), cached("../data/cached.csv"), load("key/own")
    def answer():
        return load("called")
    # %%
    import _table, other
    load("both"), load_in_c("c"), cached("../data/cached.csv"), answer()  # not "held.csv"
    print("own.csv"), open("../../outside" + ".txt")
    # %%
    path = "../data/named.csv"
    def task(name):
        ### BEGIN SOLUTION
        load(name)
        return open(path)
        ### END SOLUTION
    # %% tags=["check"]
    assert task("gap") and load("check") == ""
"""
PUBLISHED = {"own", "both", "c", "cached", "imported", "named", "check"}
HELD = {"held", "held-c", "key/own", "called", "gap", "other"}


def finder_for(scratch, run):
    results = Results(course := Course(scratch.root / "mkdocs.yml"))
    results.runs["a"] = run
    code = course.examples["a"].code
    students = [gaps.with_gap(cell) for cell in code if "solution" not in cell.tags]
    return NeedsFinder(results, Store(course.cache), []), students, [*map(gaps.solved, code)]


def test_a_file_is_needed_only_if_published_code_opens_it_or_names_it(new_course):
    files = {f"data/{name}.csv": "" for name in PUBLISHED | HELD} | {
        "examples/a.py": READER,
        "../outside.txt": "",
        "examples/_table.py": "open('../data/' + 'imported' + '.csv')",
        "examples/other.py": "# %% tags=['private']\nopen('../data/' + 'other' + '.csv')",
    }
    scratch = new_course(files)
    run = scratch.run().done["a"]
    scratch.write(
        {"examples/a.py": f"    # %% [markdown]\n    # New prose moves the code.{READER}"}
    )
    finder, students, whole = finder_for(scratch, run)
    assert "../outside.txt" in finder.find("a", students).files  # so readers are told to get it
    for cells, expected in [(students, PUBLISHED), (whole, PUBLISHED | HELD - {"other"})]:
        data = {x for x in finder.find("a", cells).files if x.startswith("data/")}
        assert data == {f"data/{name}.csv" for name in expected}


TASK = """def f():
    if f:
        ### BEGIN SOLUTION
        n = g
        ### END SOLUTION
    return n"""


@pytest.mark.parametrize(
    ("above", "held", "below", "is_lacking"),
    [
        ("", "n = 1", "print(n)", True),
        ("", "import math as n", "n.pi", True),
        ("def f(): return n", "n = 1", "f()", True),
        ("def f(): return n", "n = f()", "1", False),
        ("n = 0", "n = 1", "print(n)", False),
        ("", "n = 1", "n = 2; print(n)", False),
        ("", "sum = 1", "sum([])", False),
        ("", "n = g = 1", TASK, False),
    ],
)
def test_a_cell_that_needs_a_withheld_name_is_found(new_course, above, held, below, is_lacking):
    code = f"{above or 'pass'}\n# %% tags=['solution']\n{held}\n# %%\n{below}"
    scratch = new_course({"examples/a.py": code})
    finder, students, whole = finder_for(scratch, Run([], {}, 0, [], Dependencies()))
    assert finder.find("a", whole).lacking_names == []
    assert finder.find("a", students).lacking_names == [[5, "n", 3]] * is_lacking
