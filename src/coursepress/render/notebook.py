"""Cells as a notebook file and as a script.

Both are stored, since nbformat takes 70 ms to import and Jupytext 230 ms more.
"""

import posixpath
import re
import textwrap
from typing import Any

from coursepress.read.cells import Cell
from coursepress.store import fingerprints
from coursepress.store.runs import Run
from coursepress.store.store import Store

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
RECIPE = fingerprints.publisher("render/notebook.py")


def code_to_set_file(cells: list[Cell], example: str) -> list[str]:
    """The code that gives a notebook the `__file__` that a script has, if these cells use it."""
    name = f"{posixpath.basename(example)}.ipynb"
    is_used = any(cell.is_code and "__file__" in cell.source for cell in cells)
    return [f"import os\n\n__file__ = os.path.abspath({name!r})"] * is_used


def unexecuted(cells: list[Cell], folded: set[int]) -> bytes:
    """`folded` has the index of each cell whose code Jupyter shows only after a click."""
    import nbformat

    notebook = _notebook(cells)
    for index in folded:
        notebook.cells[index].metadata["jupyter"] = {"source_hidden": True}
    return str(nbformat.v4.writes(notebook)).encode()


def executed(
    store: Store, note: str, setup: list[str], cells: list[Cell], shown: dict[int, int], run: Run
) -> bytes:
    """`shown` has the index in the run, by line, of each cell that keeps its output."""
    cells = [*(Cell(source, 0) for source in setup), *cells]

    def make() -> bytes:
        import nbformat

        notebook = _notebook([Cell(note, 0, is_code=False), *cells])
        outputs = [
            run.outputs[shown[x.line]] if x.line in shown else [] for x in cells if x.is_code
        ]
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for count, (cell, own) in enumerate(zip(code, outputs, strict=True), 1):
            cell.update(execution_count=count, outputs=nbformat.from_dict(own))
        return str(nbformat.v4.writes(notebook)).encode()

    return store.get_or_make(
        "notebooks", make, RECIPE, note, repr(cells), shown, run.outputs_digest
    )


def script(store: Store, note: str, source: str | list[Cell]) -> bytes:
    """The author's own script, or one that is written from cells."""

    def make() -> bytes:
        import jupytext

        notebook = _notebook(source)
        notebook.metadata["jupytext"] = {"notebook_metadata_filter": "-all"}
        return str(jupytext.writes(notebook, "py:percent")).encode()

    # The file is UTF-8, whatever it declared, and the note moves that declaration down.
    comment = re.sub(r"(?m)^# $", "#", textwrap.indent(note, "# ", lambda _: True))
    if isinstance(source, str):
        return f"{comment}\n\n{source}".encode()
    return f"{comment}\n\n".encode() + store.get_or_make("scripts", make, RECIPE, repr(source))


def _notebook(cells: Any) -> Any:
    from nbformat import v4

    notebook = v4.new_notebook(metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}})
    for number, cell in enumerate(cells):
        new: Any = v4.new_code_cell if cell.is_code else v4.new_markdown_cell
        made = new(cell.source, id=f"cell-{number}")
        titles = [name for name in cell.names if name not in cell.tags]
        made.metadata.update({"title": titles[0]} if titles else {})
        made.metadata.update({"tags": list(cell.tags)} if cell.tags else {})
        notebook.cells.append(made)
    return notebook
