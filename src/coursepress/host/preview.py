"""Under `mkdocs serve`: follow each save, first with what can be shown at once, then with a build.

One loop does it all, in place of MkDocs' own. It never waits for a few examples: they run ahead of
the build (run/kept/), so that a newer save is seen at once.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.pages import Page as MkDocsPage

from coursepress.document.reader import PageReader
from coursepress.faults import CourseError, Fault, describe
from coursepress.host.browsers import Browsers, notices
from coursepress.host.edits import Edits, syntax_fault
from coursepress.host.pages import MkDocsHost
from coursepress.host.settings import faults_located
from coursepress.host.single_pages import SinglePages
from coursepress.host.sources import WatchedSources
from coursepress.progress import log, report
from coursepress.read.course import Course
from coursepress.run.kept.pool import MOST_KEPT, Pool
from coursepress.run.runner import Runner
from coursepress.run.server import Server
from coursepress.store.store import Store

PAUSE = 0.05  # seconds between looks; MkDocs' own watcher takes ten times as long
HEAD_START = 0.3  # seconds for the browser to load a page before a run or a build competes with it
WAIT_FOR_PROVISIONAL = 1.0  # seconds for which a clean run waits
MOST_ABANDONED = 3  # builds in a row, since it may be an example that keeps writing some code


class Preview:
    """Watches the sources in place of MkDocs, which would also rebuild for what examples write."""

    def __init__(self) -> None:
        self.serving = self.is_obsolete = False
        self._fault = ""  # that browsers show
        self._faults: list[str] = []  # of the last build
        self._sources, self._wake = WatchedSources(), threading.Event()
        self._pool, self._building = Pool(self._wake), threading.Lock()
        self._spare_server: Server | None = None
        self._runner: Runner | None = None  # of the build
        self._planner: Runner | None = None  # it only says what is out of date
        self._build_at: float | None = None  # when to go on to the clean runs and the build
        self._are_edits_shown, self._abandoned = True, 0
        self._slow_examples: list[str] = []  # of the page that was opened last

    def new_host(self, course: Course, config: MkDocsConfig) -> MkDocsHost:
        self._course, self._site = course, Path(config.site_dir)
        bibliography = config.plugins["coursepress"].config["bibliography"]
        self._sources.before_build(course, config.docs_dir, bibliography)
        self._host = PreviewHost(config, self)
        return self._host

    def before_runs(self, runner: Runner) -> None:
        self._runner = runner
        runner.finished = self._pool.take_results(runner.jobs) if self.serving else {}
        if len(runner.finished) < len(runner.jobs):
            runner.server, self._spare_server = self._spare_server, None

    def after_build(self, runner: Runner) -> None:
        self._runner = None
        if len(runner.jobs) > MOST_KEPT:  # the next edit is likely to be to what they share
            self._spare_server = self._spare_server or runner.start_spare()
        self._sources.after_build(runner)

    def show(self, error: Exception) -> None:
        if not self.is_obsolete:
            report(error)
            self._faults.append(describe(error))

    def watch(self, server: LiveReloadServer) -> None:
        self.serving, self._server = True, server
        self._fault = next(iter(self._faults), "")
        self._start_from_build()
        self._browsers = Browsers(server, self._on_request, self._notices)
        server.unwatch(self._host.config.docs_dir)
        vars(server)["_build_loop"] = self._loop

    def _start_from_build(self) -> None:
        self._pages = SinglePages(self._host, self._building)
        self._edits = Edits(self._course, self._pool, self._pages)
        self._settings = self._host.settings
        self._pool.use(self._course, self._settings.jobs, self._settings.timeout)

    def _notices(self) -> str:
        return notices(self._fault, self._edits.notices)

    def _on_request(self, path: str) -> None:
        self._pages.refresh(path)
        if (examples := self._pages.slow_examples(path)) is not None:
            self._slow_examples = examples

    def _loop(self) -> None:
        try:
            while not self._server._shutdown:
                self._wake.clear()
                start = time.monotonic()
                changed, busy = self._sources.changed(), time.monotonic() - start
                try:
                    self._step(changed)
                except Exception as error:  # such as a file that cannot be read: a build says so
                    log.info("Building the whole site, after %r", error)
                    self._are_edits_shown = False
                    self._rebuild()
                self._wake.wait(max(PAUSE, 10 * busy))
        finally:
            self._pool.close()

    def _step(self, changed: set[str]) -> None:
        if changed or self._server._want_rebuild:  # MkDocs watches its settings and the theme
            self._are_edits_shown &= not self._server._want_rebuild
            self._server._want_rebuild, self._planner = False, None
            self._show_at_once(changed)
        if self._edits.take_answers():
            self._fault, self._build_at = "", time.monotonic() + HEAD_START
            self._browsers.reload()
        if self._build_at is None:
            self._pool.warm_up(self._course, self._slow_examples)
        elif time.monotonic() >= self._build_at and self._runs_are_done():
            self._rebuild()

    def _show_at_once(self, changed: set[str]) -> None:
        self._pool.files_changed(changed)
        faults: list[Fault | None] = []
        for path in sorted(changed):
            if self._edits.is_example(path):
                faults.append(self._edits.saved(path))
            elif path.endswith(".py") and self._sources.is_input(path):
                faults.append(syntax_fault(self._course, path))
        self._fault = "\n".join(map(str, filter(None, faults))) or self._fault
        is_written = len(changed) == 1 and self._pages.write_edited(
            self._course.root / min(changed)
        )
        self._are_edits_shown &= is_written
        if is_shown := is_written or any(faults):
            self._browsers.reload()
        wait = WAIT_FOR_PROVISIONAL if self._edits.waiting else HEAD_START if is_shown else PAUSE
        self._build_at = time.monotonic() + wait

    def _runs_are_done(self) -> bool:
        if not self._planner:
            course = Course(self._course.settings)
            self._pool.use(course, self._settings.jobs, self._settings.timeout)
            self._planner = Runner(course, Store(course.cache), course.examples)
        return self._pool.run_ahead(self._planner)

    def _rebuild(self) -> None:
        """Reload after it, unless the browser has all that it gives already."""
        before = self._are_edits_shown and (self._snapshot(), self._notices())
        self._faults, self._planner = [], None
        with self._building:
            with self._abandoned_on_save():
                is_good = self._build()
            was_obsolete, self.is_obsolete = self.is_obsolete, False
            if is_good:
                self._pages.outdated.clear()
                self._start_from_build()
        if was_obsolete and not is_good:
            log.info("Starting again, since some code has changed")
            self._abandoned += 1
            return
        self._fault = next(iter(self._faults), "")
        self._edits.drop_unconfirmed()
        if not before or before != (self._snapshot(), self._notices()):
            log.info("Reloading browsers")
            self._browsers.reload()
        self._build_at, self._are_edits_shown, self._abandoned = None, True, 0

    def _build(self) -> bool:
        try:
            with faults_located(self._course.settings):
                self._server.builder()
            return True
        except (CourseError, MkDocsException) as error:
            self.show(error)
        except Exception as error:  # or the server would end
            self.show(CourseError(repr(error)))
        return False

    @contextmanager
    def _abandoned_on_save(self) -> Iterator[None]:
        """A thread stops the build's runs, and its host stops it at the next page."""
        has_ended = threading.Event()

        def watch(is_saved: Callable[[], bool]) -> None:
            while not has_ended.wait(PAUSE) and self._abandoned < MOST_ABANDONED:
                self.is_obsolete = self.is_obsolete or is_saved()
                if self.is_obsolete and (runner := self._runner) and runner.server:
                    runner.server.cancel()

        thread = threading.Thread(target=watch, args=[self._sources.code_watcher()], daemon=True)
        thread.start()
        try:
            yield
        finally:
            has_ended.set()
            thread.join()

    def _snapshot(self) -> dict[Path, bytes | bool]:
        """The site's files. Only pages and the font change without getting a new name."""
        return {x: x.suffix in (".html", ".woff") and x.read_bytes() for x in self._site.rglob("*")}


class PreviewHost(MkDocsHost):
    """The host of one build under `mkdocs serve`. It keeps the preview informed."""

    def __init__(self, config: MkDocsConfig, preview: Preview) -> None:
        super().__init__(config)
        self._preview = preview

    def start(self, folder: Path, runner: Runner) -> None:
        super().start(folder, runner)
        self._preview.before_runs(runner)
        self.callback(self._preview.after_build, runner)

    def reader_for(self, page: MkDocsPage) -> PageReader:
        self._stop_if_obsolete()
        return super().reader_for(page)

    def report(self, faults: list[Fault]) -> None:
        self._stop_if_obsolete()
        try:
            super().report(faults)
        except CourseError as error:
            if self._preview.serving:
                raise
            self._preview.show(error)  # a server starts anyway, with what there is

    def _stop_if_obsolete(self) -> None:
        if self._preview.is_obsolete:
            raise CourseError("Some code has changed.")
