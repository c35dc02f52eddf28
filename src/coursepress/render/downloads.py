"""An example as files to take away: the executed notebook, the script, and what they need."""

import json
import posixpath
import re

import markdown

from coursepress.document.nodes import CodeCell, Figure, Page
from coursepress.document.results import Results
from coursepress.faults import Fault
from coursepress.progress import warn
from coursepress.read import markers
from coursepress.read.course import Example
from coursepress.render import notebook
from coursepress.render.needs import cells_of
from coursepress.render.requirements import requirements
from coursepress.render.sharing import Bundle, SharedFiles, zipped
from coursepress.store.store import Store

MOST_NAMED = 12
PRINT_IN_SCRIPT = """
# %%
import sys

if __name__ == "__main__" and "ipykernel" not in sys.modules:
    print({}, file=sys.stderr)
"""


class Downloads:
    """The `files` of a notebook page, by suffix, and a note on how to run them elsewhere."""

    def __init__(
        self, results: Results, store: Store, shared: SharedFiles, repo_url: str, page: Page
    ) -> None:
        example, run = results.find(page.notebook_of)
        cells = cells_of(page)
        code = page.find_all(CodeCell)
        shown = {example.code[x.index].line: x.index for x in code if x.shows_output}
        needs = shared.needs.find(example.name, cells)
        for line, variable, maker in needs.lacking_names:
            message = (
                f'this cell fails in a lab or a download, since "{variable}" comes from the cell '
                f"at line {maker}, which is not there. Publish that cell, or hold back both."
            )
            warn(Fault(example.path, line, message))
        bundle = shared.bundle({example.path: needs})
        required = requirements(results.course.root, store, needs.libraries)
        note = _note(page, example, required, bundle, repo_url)
        self.note_as_html = markdown.markdown(note)

        self.files = {".zip": zipped(bundle.files)} if bundle.files else {}
        setup = notebook.code_to_set_file(cells, example.name)
        self.files[".ipynb"] = notebook.executed(store, note, setup, cells, shown, run)
        source = example.text if cells == example.cells and _has_only_cells(example) else cells
        self.files[".py"] = notebook.script(store, note, source)
        if page.find_all(Figure):
            why = page.words(
                "A script shows a figure only where it calls show(). To see all, open {file}.",
                file=f"{posixpath.basename(example.name)}.ipynb",
            )
            last_cell = PRINT_IN_SCRIPT.format(json.dumps(why, ensure_ascii=False))
            self.files[".py"] += f"\n{last_cell}".encode()


def _has_only_cells(example: Example) -> bool:
    """Whether it is a script without raw cells, which no edition knows of."""
    found = markers.find(example.text.split("\n")).values()
    return example.path.endswith(".py") and all(marker.kind != "raw" for marker in found)


def _note(page: Page, example: Example, required: list[str], bundle: Bundle, repo_url: str) -> str:
    words, stem, steps = page.words, posixpath.basename(example.name), []
    if required:
        names = " ".join(x if re.fullmatch(r"[\w.-]+", x) else f'"{x}"' for x in required)
        steps.append(words("Install its libraries: {command}", command=f"`pip install {names}`"))
    if bundle.files:
        step = words("Download {file} from the notebook’s page.", file=f"`{stem}.zip`")
        where = words("Unpack it beside this file.")
        if folder := posixpath.dirname(bundle.place(example.path)):
            where = words(
                "Unpack it, and move this file into its folder {name}.", name=f"`{folder}`"
            )
        steps.append(f"{step} {where}")
    if others := sorted(bundle.missing.values()):
        home = f"<{repo_url}>" if repo_url else words("the course’s author")
        listed = ", ".join(
            [f"`{x}`" for x in others[:MOST_NAMED]] + ["..."] * bool(others[MOST_NAMED:])
        )
        steps.append(
            words("Get these files from {home}, and keep their folders:", home=home) + f" {listed}"
        )
    steps.append(
        words(
            "Run the script with Python. For the notebook, run {install} and then {start}.",
            install="`pip install jupyterlab`",
            start="`jupyter lab`",
        )
    )
    listed = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return f"{words('To run this example on your own computer:')}\n\n{listed}"
