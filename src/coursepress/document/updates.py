"""With `display_id`, a withheld cell could show its results in a published cell. Refuse that."""

from collections.abc import Iterator

from coursepress.document import answers
from coursepress.document.nodes import CodeCell, EmbeddedCell, Page, Task, walk
from coursepress.document.results import Results
from coursepress.faults import Fault
from coursepress.store.runs import UPDATED_BY


def faults(pages: list[Page], results: Results) -> Iterator[Fault]:
    """Each cell that students do not get, but that updates a display which they see in `pages`."""
    updates = {
        (name, index, output["metadata"][UPDATED_BY])
        for name, run in results.runs.items()
        for index, outputs in enumerate(run.outputs)
        for output in outputs
        if UPDATED_BY in output.get("metadata", {})
    }
    if not updates:
        return
    nodes = [node for page in pages for node in answers.without_answers(page).nodes]
    seen = {(x.example, x.index) for x in nodes if isinstance(x, CodeCell) and x.shows_output}
    whole = {
        (x.example, x.cell.line) for x in nodes if isinstance(x, EmbeddedCell) and _is_whole(x)
    }
    for name, index, updater in sorted(updates):
        example, _ = results.find(name)
        line = example.code[updater].line
        if (name, index) in seen and (name, line) not in whole:
            message = (
                "students do not get this cell, but it updates a display of the cell at line "
                f"{example.code[index].line}, which they see. Give it a display of its own."
            )
            yield Fault(example.path, line, message)


def _is_whole(cell: EmbeddedCell) -> bool:
    inside = walk(cell.children)
    return not any(isinstance(x, Task) or (isinstance(x, CodeCell) and x.has_gap) for x in inside)
