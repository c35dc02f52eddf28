"""Under `mkdocs serve`: render single pages into a built site, with results that are provisional.

Nothing here waits for a still, and nothing reaches the store.
"""

from collections import defaultdict
from pathlib import Path

from coursepress.document.nodes import Page
from coursepress.document.results import Results
from coursepress.read.course import Example
from coursepress.render import assets, figures
from coursepress.render.background import Background
from coursepress.render.contents import Contents
from coursepress.render.displays import Displays
from coursepress.render.html import Hide
from coursepress.render.staging import SiteFolder
from coursepress.store.runs import Run
from coursepress.store.store import Store


class DraftContents(Contents):
    """Goes on from a website that is built, and writes each page's new files as it renders it."""

    def __init__(self, built: Contents, results: Results, site: Path) -> None:
        super().__init__(**vars(built))
        self._results, self._site = results, SiteFolder(site)
        self._store = ReadOnlyStore(results.course.cache)

    def replace_run(self, example: Example, run: Run) -> None:
        self._results.course.examples[example.name] = example
        self._results.add(example, run)

    def content(self, page: Page, hide: Hide) -> str:
        with Background(self._store) as background:  # only a new display with scripts starts it
            self.displays = Displays(self._results.course.root, self._store, background)
            self._site.write_all(self.displays.files([page]))
            self._write_figures(page)
            return super().content(page, hide)

    def _write_figures(self, page: Page) -> None:
        """A new Plotly figure gets an empty still, so web/preview.js wakes its live view."""
        site = self._site
        files = figures.files(page.nodes, stills=defaultdict(bytes))
        site.write_all({x: data for x, data in files.items() if not (site.folder / x).exists()})
        has_plotly = (site.folder / assets.FOLDER / assets.PLOTLY_JS.name).exists()
        if figures.has_live_views(page.nodes) and not has_plotly:
            assets.write_plotly(site)


class ReadOnlyStore(Store):
    def put(self, kind: str, key: str, data: bytes) -> None:
        """Forget it."""
