"""Under `mkdocs serve`: write single pages at once, ahead of the build that checks them all.

On a course of 15 lessons, an edit shows after 0.24 s, and a build takes 1.4 s. MkDocs has no public
way to build one page, so a test holds these two private functions to their job.
"""

import os
import threading
from pathlib import Path

from mkdocs.commands.build import _build_page, _populate_page
from mkdocs.structure.files import File

from coursepress.host.pages import MkDocsHost
from coursepress.progress import log
from coursepress.read.course import Example
from coursepress.render.draft import DraftContents
from coursepress.store.runs import Run

SLOW = 1  # seconds; a quicker example needs no process to be ready before its first edit


class SinglePages:
    """Changes the site of the last good build. The next good build replaces all of that."""

    def __init__(self, host: MkDocsHost, building: threading.Lock) -> None:
        self._host, self._building, self._results = host, building, host.results
        site = Path(host.config.site_dir)
        self._contents = host.contents = DraftContents(host.contents, host.results, site)
        self._pages = {x.dest_uri: x for x in host.files.documentation_pages() if x.page}
        self.outdated: set[str] = set()  # pages that are written again when they are asked for

    def built_example(self, name: str) -> Example | None:
        """The example as the pages now show it."""
        return self._results.course.examples.get(name)

    def slow_examples(self, path: str) -> list[str] | None:
        """Those that the page at a path of the site embeds, if there is a page."""
        file = self._pages.get(path)
        if not (file and file.page and (page := self._host.published.get(file.page.url))):
            return None
        runs = self._results.runs
        return [name for name in page.examples if name in runs and runs[name].seconds >= SLOW]

    def show_provisional(self, example: Example, provisional: Run) -> None:
        """Any page may quote its values, so each is written again when a browser asks for it."""
        with self._building:
            self._contents.replace_run(example, provisional)
            self.outdated = {*self._pages}

    def refresh(self, path: str) -> None:
        if path in self.outdated:
            with self._building:
                if path in self.outdated:  # unless a build has just ended
                    self._write(self._pages[path])
                    self.outdated.discard(path)

    def write_edited(self, source: Path) -> bool:
        """Write the page that has this source, if the last build had one and it converts."""
        path = os.path.relpath(source, Path(self._host.config.docs_dir).resolve())
        file = self._host.files.get_file_from_path(path)
        with self._building:
            return bool(file and file.page and source.is_file() and self._write(file))

    def _write(self, file: File) -> bool:
        host, config, files = self._host, self._host.config, self._host.files
        assert file.page
        vars(config.plugins["coursepress"])["host"] = host  # a later build may have failed
        file.abs_dest_path = os.path.join(config.site_dir, file.dest_uri)
        try:
            _populate_page(file.page, config, files)
            host.revise(file.page)
            _build_page(file.page, config, files.documentation_pages(), host.nav, host.templates)
        except Exception as error:  # another plugin may refuse to work outside a build
            log.info("Waiting for the whole site, since the page alone failed: %r", error)
            return False
        self.outdated.discard(file.dest_uri)
        return True
