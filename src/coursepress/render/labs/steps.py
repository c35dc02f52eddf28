"""The code cells of a lab, and what lets "Run all" go on while the answers are missing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from coursepress.read import gaps
from coursepress.read.cells import Cell
from coursepress.read.course import Example
from coursepress.run.worker.tasks.attempt import picture_in
from coursepress.run.worker.tasks.names import read_and_bound, tree_of
from coursepress.store import fingerprints
from coursepress.store.store import Store

OPEN_GAP = re.compile(gaps.GAP.format(r"[ \t]*").rstrip())
PICTURE = " --picture"
RECIPE = fingerprints.publisher("render/labs/steps.py")


@dataclass(frozen=True)
class Step:
    """A cell, and its first line in the lab. web/lab/checks.py defines those magics."""

    cell: Cell
    magic: str

    @property
    def is_check(self) -> bool:
        return self.magic.startswith("%%check")


def steps_of(store: Store, example: Example, cells: list[Cell], shown: set[int]) -> list[Step]:
    """`cells` are those that students get, and `shown` has the lines of those in the lesson."""
    inputs = RECIPE, repr(example.code), repr(cells), sorted(shown)
    magics = store.get_or_make_json("lab-steps", lambda: _plan(example.code, cells, shown), *inputs)
    return [Step(cell, x) for cell, x in zip(cells, magics, strict=True) if x is not None]


def _plan(whole: Sequence[Cell], cells: list[Cell], shown: set[int]) -> list[str | None]:
    """Each cell's magic, or None to leave it out.

    `whole` has the withheld cells too. They only tell which names a student lacks.
    """
    published = {cell.line: cell for cell in cells}
    uses = {cell.line: read_and_bound([cell.source])[0] for cell in cells}
    magics: list[str | None] = []
    defined: set[str] = set()
    absent: set[str] = set()  # until the student has given an answer
    task = ""
    for original in whole:
        line, bound = original.line, read_and_bound([original.source])[1]
        if not (cell := published.get(line)):
            absent |= bound - defined
            task = task if "check" in original.tags else ""
            continue
        magic: str | None = ""
        if task and "check" in cell.tags:
            magic = f"%%check {task}" + PICTURE * bool(picture_in(tree_of(cell.source)))
            absent |= bound - defined
        elif task := _task_name(cell):
            magic = f"%%task {task}"
            absent |= bound - _imported_by(cell)
        elif uses[line] & absent:
            is_needed = line in shown or any(bound & x for n, x in uses.items() if n > line)
            magic = "%%after_task" if is_needed else None  # or else it only tests an answer
            absent |= bound - defined
        else:
            defined |= bound
            absent -= bound
        magics.append(magic if cell.source else None)
    return magics


def _task_name(cell: Cell) -> str:
    return next(iter(cell.names), str(cell.line)) if OPEN_GAP.search(cell.source) else ""


def _imported_by(cell: Cell) -> set[str]:
    return read_and_bound(re.findall(r"(?m)^(?:import|from) .*", cell.source))[1]
