"""A task is a cell with a gap, marked as nbgrader marks it, and followed by its checks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from coursepress.faults import Fault
from coursepress.read.cells import Cell

MARKER = re.compile(r"(?im)^(?P<indent>[ \t]*)#+[ \t]*(?P<edge>BEGIN|END)[ _-]*SOLUTION\b.*\n?")
HIDDEN_TESTS = re.compile(r"(?im)^[ \t]*#+[ \t]*BEGIN HIDDEN TESTS")
GAP = "{0}# YOUR CODE HERE\n{0}raise NotImplementedError\n"


def is_task(cell: Cell) -> bool:
    return cell.is_code and bool(MARKER.search(cell.source))


def solved(cell: Cell) -> Cell:
    """A cell with its answer, but without the markers."""
    return replace(cell, source=MARKER.sub("", cell.source).rstrip()) if is_task(cell) else cell


def with_gap(cell: Cell) -> Cell:
    """A cell without the lines between its markers."""
    source = cell.source
    markers = list(MARKER.finditer(source)) if cell.is_code else []
    for begin, end in reversed(list(zip(markers[::2], markers[1::2], strict=True))):
        source = source[: begin.start()] + GAP.format(begin["indent"]) + source[end.end() :]
    return replace(cell, source=source.rstrip())


def checks_of(task: Cell, code: Sequence[Cell]) -> tuple[Cell, ...]:
    """The cells tagged `check` that follow a task, among an example's code cells."""
    later = (cell for cell in code if cell.line > task.line)
    return tuple(takewhile(lambda cell: "check" in cell.tags, later))


def fault_in(path: str, cells: Sequence[Cell]) -> Fault | None:
    """The first marker that has no partner, or that would hide nothing."""
    for cell in cells:
        useless = (HIDDEN_TESTS if cell.is_code else MARKER).search(cell.source)
        if useless and not {"private", "solution"} & {*cell.tags}:
            tag = "private" if cell.is_code else "solution"
            message = f'this marker hides nothing here. Use a cell of its own, tagged "{tag}".'
            return Fault(path, cell.line + cell.source.count("\n", 0, useless.start()), message)
        markers = list(MARKER.finditer(cell.source)) if cell.is_code else []
        expected = ["BEGIN", "END"] * len(markers)
        wrong = [x for x, edge in zip(markers, expected, strict=False) if x["edge"].upper() != edge]
        if wrong := wrong or markers[len(markers) // 2 * 2 :]:
            line = cell.line + cell.source.count("\n", 0, wrong[0].start())
            message = 'each "### BEGIN SOLUTION" needs one "### END SOLUTION" below it, in its cell'
            return Fault(path, line, message)
    return None
