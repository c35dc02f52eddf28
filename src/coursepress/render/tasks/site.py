"""Decide which tasks get a text box, and write the files that those need."""

import json
from dataclasses import dataclass
from pathlib import Path

from coursepress import progress
from coursepress.document.nodes import EmbeddedCell, Page, Task
from coursepress.document.plotly import live_view
from coursepress.document.results import Results
from coursepress.faults import Fault
from coursepress.read import gaps
from coursepress.render import assets
from coursepress.render.staging import StagedSite
from coursepress.run.worker.tasks import attempt
from coursepress.run.worker.tasks.record import Record
from coursepress.store.fingerprints import digest

FOLDER = f"{assets.FOLDER}/tasks"
SCRIPTS = ["editor.js", "picture.js", "python.js", "worker.js"]  # task.js loads them when needed
LEGEND = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "bottom"}


@dataclass(frozen=True)
class TextBox:
    """What a page needs to check a task."""

    id: str  # under which a reader's work is saved
    version: str  # it changes when a result of the reader's no longer holds
    variables: list[str]
    file: str
    data: bytes
    has_picture: bool


class Tasks:
    """The tasks of some published pages."""

    def __init__(self, results: Results, pages: list[Page], with_lab: set[str]) -> None:
        """`with_lab` holds the names of the pages that have a lab."""
        self._results, self.with_lab = results, with_lab
        self._notebooks = {page.notebook_of: page for page in pages if page.notebook_of}
        self._boxes: dict[tuple[str, int], TextBox] = {}
        for page in pages:
            for task in page.find_all(Task):
                self._add(page, task)

    def box(self, task: Task) -> TextBox | None:
        return self._boxes.get((task.example, task.index))

    def id(self, task: Task) -> str | None:
        return box.id if (box := self.box(task)) else None

    @property
    def has_pictures(self) -> bool:
        return any(box.has_picture for box in self._boxes.values())

    def write(self, site: StagedSite) -> None:
        if not self._boxes:
            return
        from coursepress.render.tasks import runtime

        files = runtime.files() | {name: assets.WEB / "tasks" / name for name in SCRIPTS}
        files["attempt.txt"] = Path(attempt.__file__)  # some servers refuse to send a .py file
        site.copy_into(FOLDER, files)
        for box in self._boxes.values():
            site.write(f"{FOLDER}/data/{box.file}", box.data)

    def _add(self, page: Page, task: Task) -> None:
        example, run = self._results.find(task.example)
        record = next(Record(**x) for x in run.tasks if x["index"] == task.index)
        published = self._published_cells(task.example)
        obstacle, is_in_lab = record.obstacle, True
        for name, origins in record.origins.items():
            for cell in (example.code[n] for n in origins if n not in published):
                obstacle = f"{name} comes from the cell at line {cell.line}, which is held back"
                if "private" in cell.tags:
                    obstacle, is_in_lab = obstacle.replace("held back", "private"), False
        if any({"private", "solution"} & {*check.tags} for check in task.checks):
            obstacle, is_in_lab = "its check is tagged to be held back", False
        if not obstacle:
            self._boxes[task.example, task.index] = _text_box(task, record, published)
            return
        message = f"this task has no text box in {page.source}, because {obstacle}."
        if is_in_lab:
            progress.log.info("%s", Fault(example.path, task.cell.line, message))
        else:
            message += " No lab can run it either."
            progress.warn(Fault(example.path, task.cell.line, message))

    def _published_cells(self, name: str) -> set[int]:
        """The code cells that the example's notebook page holds whole. The edition chose those."""
        cells = self._notebooks[name].find_all(EmbeddedCell) if name in self._notebooks else []
        held = {(x.cell.line, x.cell.source) for x in cells}
        code = map(gaps.solved, self._results.course.examples[name].code)
        return {index for index, cell in enumerate(code) if (cell.line, cell.source) in held}


def _text_box(task: Task, record: Record, published: set[int]) -> TextBox:
    imports = [statement for index, statement in record.imports if index in published]
    setting = attempt.Setting(
        imports=list(dict.fromkeys(imports)),
        variables=record.variables,
        checks=[check.source for check in task.checks],
    )
    picture = None
    if record.traces:
        empty = {"data": [{"type": kind} for kind in record.traces], "layout": {"legend": LEGEND}}
        view = live_view(empty, (task.example, task.cell.line))
        picture = {"is3d": view.is_3d, "layout": json.loads(view.json)["layout"]}
    data = json.dumps({"setting": setting, "picture": picture}).encode()
    return TextBox(
        id=f"{task.example}#{task.cell.names[0]}",
        version=digest(task.cell.source, setting["checks"])[:8],
        variables=record.given,
        file=f"{digest(data)[:16]}.json",
        data=data,
        has_picture=bool(picture),
    )
