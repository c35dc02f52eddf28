"""Under `mkdocs serve`: render single pages into a built site, with results that are provisional.

Nothing here waits for a still, and nothing reaches the store.
"""

import shutil
from pathlib import Path

from coursepress.document.nodes import Image, Page
from coursepress.document.results import Results
from coursepress.read.course import Example
from coursepress.render import assets, figures
from coursepress.render.background import Background
from coursepress.render.contents import Contents
from coursepress.render.displays import Displays
from coursepress.render.html import Hide
from coursepress.store.runs import Run
from coursepress.store.store import Store

FOR_LIVE_VIEWS = [assets.PLOTLY_JS, assets.WEB / "plot.js", assets.WEB / "camera.js"]


class DraftContents(Contents):
    """Goes on from a website that is built, and writes each page's new files as it renders it."""

    def __init__(self, built: Contents, results: Results, site: Path) -> None:
        super().__init__(**vars(built))
        self._results, self._site, self._store = results, site, ReadOnlyStore(results.course.cache)

    def replace_run(self, example: Example, run: Run) -> None:
        self._results.course.examples[example.name] = example
        self._results.add(example, run)

    def content(self, page: Page, hide: Hide) -> str:
        with Background(self._store) as background:  # only a new display with scripts starts it
            self.displays = Displays(self._results.course.root, self._store, background)
            for name, data in self.displays.files([page]).items():
                self._place(name).write_bytes(data)
            self._write_figures(page)
            return super().content(page, hide)

    def _write_figures(self, page: Page) -> None:
        """A new Plotly figure has no still, so web/preview.js wakes its live view."""
        shown = figures.shown_in(page.nodes)
        for content in (x for x in shown if not (self._site / x.file).exists()):
            if isinstance(content, Image):
                self._place(content.file).write_bytes(content.data)
                continue
            name, script = figures.script_for(content)
            self._place(name).write_bytes(script)
            self._place(content.file).touch()
            for file in FOR_LIVE_VIEWS:
                if not (place := self._place(f"{assets.FOLDER}/{file.name}")).exists():
                    shutil.copyfile(file, place)

    def _place(self, name: str) -> Path:
        path = self._site / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


class ReadOnlyStore(Store):
    def put(self, kind: str, key: str, data: bytes) -> None:
        """Forget it."""
