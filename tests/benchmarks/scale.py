"""Time the publisher on generated courses of 11 and 110 lessons that use all its features.

Run `python tests/benchmarks/scale.py [LESSONS ...]` on a quiet Linux machine. Each lesson has the
text of the one on circles, with its references, quizzes and tasks, but its cells take no time.
"""

import functools
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from builds import PROJECT, Scratch, against_mkdocs, cold, prose_edit, typical

SETTINGS = """
site_name: Many lessons
theme: {name: material}
plugins: [search, coursepress: {slides: true, bibliography: a.bib, share: [examples]}]
markdown_extensions: [attr_list, def_list]
"""
TASK = """def square(x):
    ### BEGIN SOLUTION
    return x * x
    ### END SOLUTION
# %% tags=["check"]
assert square(n) == n**2"""
FIGURE = "import matplotlib.pyplot as plt\nplt.bar(n, {})"
TABLE = "from IPython.display import HTML\nHTML(f'<table><tr><td>{n}</table>')"
FIGURES = 3  # in a lesson; its other cells with a caption show a table


def lesson(number):
    name, text = f"l{number}", (PROJECT / "docs/lessons/circles.md").read_text()
    text = re.sub(r"\]\([^)]*\.md[^)]*\)", "]", text)
    text = re.sub(r"@value\([^)]*\)", "@value(circles.n)", text)
    text = re.sub(r"@ref\((?!circles)[^)]*\)", f"@ref(l{max(0, number - 1)}-map)", text)
    text = re.sub(r"\bcircles(?=[-#]|\.n\b)", name, text)
    cells = dict.fromkeys(re.findall(rf"@(?:example|task) {name}#([\w-]+)", text), "print(n)")
    for index, cell in enumerate(re.findall(rf"@example {name}#([\w-]+).*\n +\S", text)):
        cells[cell] = FIGURE.format(index + 1) if index < FIGURES else TABLE
    cells |= dict.fromkeys(re.findall(rf"@task {name}#([\w-]+)", text), TASK)
    code = f"n = {number + 2}\n" + "".join(f"# %% {cell}\n{x}\n" for cell, x in cells.items())
    return {f"docs/{name}.md": text, f"examples/{name}.py": code}


def generated(folder, lessons):
    """Besides the lessons, a page of many cells, a dense figure and a data file grow too."""
    files = {
        "mkdocs.yml": SETTINGS,
        "a.bib": (PROJECT / "references.bib").read_text(),
        "examples/cells.py": "".join(f"# %% c{n}\nprint({n})\n" for n in range(2 * lessons)),
        "docs/cells.md": "".join(f"@example cells#c{n}\n\n" for n in range(2 * lessons)),
        "examples/dense.py": "import numpy as np, plotly.graph_objects as go\n"
        f"x, y, z = np.random.default_rng(0).normal(size=(3, {1000 * lessons}))\n"
        "go.Figure(go.Scatter3d(x=x, y=y, z=z, mode='markers', marker_size=1))",
        "docs/dense.md": "@example dense",
        "examples/data.bin": random.randbytes(1_000_000 * lessons),
    }
    for number in range(lessons):
        files |= lesson(number)
    return Scratch(folder, files)


def build_and_time_features():
    """In a course's folder: `mkdocs build`, and the seconds that it spends on each feature."""
    from mkdocs.__main__ import cli

    from coursepress.document.editions import Edition
    from coursepress.render.downloads import Downloads
    from coursepress.render.labs.site import Labs
    from coursepress.render.slides.site import Decks
    from coursepress.render.tasks.site import Tasks

    spent = Counter()

    def timed(name, method):
        @functools.wraps(method)
        def call(*arguments, **options):
            start = time.perf_counter()
            result = method(*arguments, **options)
            spent[name] += time.perf_counter() - start
            return result

        return call

    for kind in (Edition, Labs, Tasks, Decks, Downloads):  # an edition refers, and holds back
        for method in {"__init__", "write"} & vars(kind).keys():
            setattr(kind, method, timed(kind.__name__, getattr(kind, method)))
    timed("all", cli)(["build", "--quiet"], standalone_mode=False)
    print(", ".join(f"{name} {seconds:.2f} s" for name, seconds in spent.items()))


def features(course):
    command = [sys.executable, Path(__file__).resolve(), "features"]
    return subprocess.check_output(command, cwd=course.root, text=True).strip()


def measure(course):
    yield "cold with handouts", cold(course)
    yield "coursepress build", prose_edit(course, "docs/l1.md", repeats=3)
    yield "mkdocs build, no change", against_mkdocs(course)
    yield "status", f"{typical(course, 'coursepress status'):.2f} s"
    yield "features, no change", features(course)
    course.write({"mkdocs.yml": SETTINGS.replace("{slides", "{solutions: false, slides")})
    yield "features, answers newly held", features(course)
    yield "features, answers held, no change", features(course)


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.argv[1:] == ["features"]:
        sys.exit(build_and_time_features())
    for lessons in map(int, sys.argv[1:] or [11, 110]):
        with tempfile.TemporaryDirectory() as temporary:
            for what, result in measure(generated(Path(temporary), lessons)):
                print(f"| {lessons} lessons, {what} | {result} |", flush=True)
