"""The MkDocs plugin. It only connects MkDocs' events to the pipeline."""

import gc
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from coursepress import pipeline
from coursepress.document.extension import Embedding
from coursepress.faults import CourseError, Fault
from coursepress.host import blog, templates, theme
from coursepress.host.offered_links import OfferedLinks
from coursepress.host.pages import MkDocsHost
from coursepress.host.settings import Options, settings_from
from coursepress.progress import report
from coursepress.read.course import Course
from coursepress.read.markup import TOO_DEEP
from coursepress.render import search
from coursepress.render.hosts import OtherHosts
from coursepress.store.store import Store

if TYPE_CHECKING:  # only `mkdocs serve` needs these, and they take 17 ms to import
    from mkdocs.livereload import LiveReloadServer

    from coursepress.host.preview import Preview

FIRST, LAST = 200, -200


class Plugin(BasePlugin[Options]):
    """Moves the pipeline on a step as MkDocs reaches it. One object serves a whole command."""

    def __init__(self) -> None:
        self.handouts = self.shows_all = self._deploys = False
        self._depth = 0  # mkdocs-static-i18n builds each further language inside the first
        self._preview: Preview | None = None
        self._embedding, self._links, self._build = Embedding(), OfferedLinks(), ExitStack()

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._deploys = command == "gh-deploy"
        self.handouts |= self._deploys
        if command == "serve":
            from coursepress.host.preview import Preview

            self._preview, self.shows_all = Preview(), True

    @event_priority(FIRST)  # the search plugin compiles a template in this event
    def _open_store(self, config: MkDocsConfig) -> None:
        if self._depth:
            return
        self._course = Course(Path(config.config_file_path))
        self._store = Store(self._course.cache)
        templates.speed_up(config.theme, self._store.shared)

    def _configure(self, config: MkDocsConfig) -> None:
        if not self._depth:
            theme.configure(config)
            config.markdown_extensions += [self._embedding, self._links]  # type: ignore[list-item]

    on_config = CombinedEvent(_open_store, _configure)

    @event_priority(FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        settings = settings_from(
            config, self.config, self._store, self.handouts, self.shows_all, self._deploys
        )
        if not self._depth:
            preview = self._preview
            host = preview.new_host(self._course, config) if preview else MkDocsHost(config)
            self.host, self._other_hosts = self._build.enter_context(host), OtherHosts()
            self._steps = pipeline.build(self._course, self._store, settings, host)
            self._build.enter_context(closing(self._steps))
            self._build.callback(setattr, self, "_depth", 0)
        self._depth += 1
        self.host.next_language = settings
        blog.hold_posts(config, self.host.is_held)
        next(self._steps)

    @event_priority(LAST)  # mkdocs-static-i18n would drop the pages that have no file
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.host.add_pages(files)

    @event_priority(LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.host.nav = nav

    def on_pre_page(self, page: Page, /, *, config: MkDocsConfig, files: Files) -> None:
        self._embedding.reader = self.host.reader_for(page)
        self._links.context = self._embedding.reader.page, files, self.host.settings

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> None:
        if self.host.is_held(page):  # or Material's tags plugin would list it
            page.meta.pop("tags", None)

    @event_priority(LAST)  # other plugins finish the pages in this event
    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._embedding.reader, self._links.context, self.host.templates = None, None, env
        next(self._steps)

    @event_priority(FIRST)
    def _before_search(self, context: Any, /, *, page: Page, config: Any, **_: Any) -> None:
        if theme.material_plugins(config, "search"):
            page.content = search.add_results(page.content or "")

    @event_priority(LAST)
    def _after_search(self, context: Any, /, *, page: Page, config: Any, **_: Any) -> None:
        page.content = self.host.hidden.restore(search.remove_results(page.content or ""))
        blog.mend_excerpts(context, page, config, self.host.excerpt)

    on_page_context = CombinedEvent(_before_search, _after_search)

    @event_priority(LAST)  # another plugin may add a script, or replace one with a copy
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        self._other_hosts.check(self.host.source_of(page.file), output, page.content or "")
        return theme.adjust_html(output)

    @event_priority(LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self._depth -= 1
        if not self._depth:
            next(self._steps, None)
            self._build.close()

    def on_build_error(self, *, error: Exception) -> None:
        self._build.close()
        if isinstance(error, RecursionError) and self._embedding.reader:
            error = CourseError(Fault(self._embedding.reader.page.source, 1, TOO_DEEP))
        self._embedding.reader = None
        if isinstance(error, CourseError | OSError):
            (self._preview.show if self._preview else report)(error)
            raise Abort("The build failed. The published site is unchanged.") from None

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, **_: Any) -> None:
        assert self._preview
        self._preview.watch(server)

    def on_shutdown(self) -> None:
        self._build.close()
        gc.freeze()  # or Python spends 45 ms on a search for garbage before it exits
