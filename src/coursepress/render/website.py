"""The site, but for the theme around its pages: their content, and the files that they need."""

import markdown

from coursepress.document.answers import has_answers
from coursepress.document.nodes import Image, LiveView, Page
from coursepress.document.offers import download_stem
from coursepress.document.results import Results
from coursepress.read.settings import Settings
from coursepress.render import assets, figures, font, links, offline, phrases, progress
from coursepress.render.background import Background
from coursepress.render.displays import Displays
from coursepress.render.downloads import Downloads
from coursepress.render.html import Hide, HtmlRenderer
from coursepress.render.labs.site import Labs
from coursepress.render.listings import Listings
from coursepress.render.needs import NeedsFinder
from coursepress.render.requirements import providers
from coursepress.render.sharing import SharedFiles
from coursepress.render.staging import StagedSite
from coursepress.render.stills import Stills
from coursepress.render.tasks.site import Tasks
from coursepress.run.runner import Runner
from coursepress.store.store import Store


class Website:
    """The site of one build."""

    def __init__(
        self, results: Results, store: Store, settings: Settings, background: Background
    ) -> None:
        self._results, self._store, self._settings = results, store, settings
        self._background = background
        self.stills = Stills(store, background)
        self._displays = Displays(results.course.root, store, background)
        self._listings = Listings(results.course.examples, store, background.thread)
        self._chapters: list[Page] = []  # the pages that have a handout
        self._books: list[tuple[Settings, list[Page]]] = []  # those of each language
        self._labs: list[Labs] = []  # those of each language
        self._maths = ""
        self._downloads: dict[str, Downloads] = {}

    def prepare(self, runner: Runner) -> None:
        """Start what will be needed later, so that it overlaps with the examples."""
        if runner.expects_plotly():  # the browser takes 0.6 s to start
            self._background.plotly.start()
        elif runner.jobs and self._settings.handouts:
            self._background.browser.submit(self._background.browser.started())
        if runner.jobs:  # each takes 0.2 s, unless it is stored
            self._background.thread.submit(providers, self._store)
            self._background.thread.submit(font.subset, self._store, "")

    def write_files(self, pages: list[Page], settings: Settings, site: StagedSite) -> None:
        """Write all that the pages of one language show or offer, and nothing of any other."""
        self._settings, self._pages = settings, pages
        nodes = [node for page in pages for node in page.nodes]
        shown = figures.shown_in(nodes)
        views = [x for x in shown if isinstance(x, LiveView)]
        stills = self.stills.wait()
        files = {x.file: x.data if isinstance(x, Image) else stills[x.file] for x in shown}
        files.update(map(figures.script_for, views))
        files |= self._displays.files(pages)
        self._maths += font.maths_in(nodes)
        if self._maths:
            files[f"{assets.FOLDER}/maths.woff"] = font.subset(self._store, self._maths)
        needs = NeedsFinder(self._results, self._store, pages)
        shared = SharedFiles(self._results.course, settings, needs)
        self._labs.append(Labs(self._results, self._store, settings, shared, pages))
        repo_url = self._settings.repo_url
        for page in pages:
            if name := page.notebook_of:
                self._downloads[name] = Downloads(
                    self._results, self._store, shared, repo_url, page
                )
                stem = download_stem(page, settings)
                files |= {stem + suffix: x for suffix, x in self._downloads[name].files.items()}
        for name, data in files.items():
            site.write(name, data)
        self._chapters = [page for page in pages if self._settings.handouts and page.is_printed]
        self._tasks = Tasks(self._results, pages, with_lab=self._labs[-1].names)
        self._tasks.write(site)
        assets.write(site, has_live_views=bool(views) or self._tasks.has_pictures)
        if decks := [page for page in pages if page.has_deck(settings.slides)]:
            from coursepress.render.slides.site import Decks

            Decks(self._store, settings, self._listings, self._displays).write(decks, pages, site)
        if self._chapters:
            self._books.append((settings, self._chapters))

    def body(self, page: Page) -> str:
        return HtmlRenderer(self._displays.on_screen(page), self._listings).body()

    def content(self, page: Page, hide: Hide) -> str:
        """A page's HTML, for inside the theme."""
        page, settings = self._displays.on_screen(page), self._settings
        html = HtmlRenderer(page, self._listings, hide, self._tasks).body()
        scripts = phrases.for_scripts(page.words)
        if name := page.notebook_of:
            downloads = self._downloads[name]
            how = f'<div class="cp-note">{markdown.markdown(downloads.note)}</div>'
            offers = links.to_downloads(page, list(downloads.files))
            row = links.row(links.to_lessons(page, self._pages) + offers)
            html = links.under_title(html, row + how + scripts)
            return f'<div class="jupyter-wrapper"><div class="jp-Notebook">{html}</div></div>'
        if settings.handouts and page.name.removeprefix(settings.folder) in links.LISTS_OF_HANDOUTS:
            html += hide(links.list_of_handouts(page, settings, self._pages), "")
        if page.url.removesuffix("index.html") in (settings.folder, "./"):
            html += hide(progress.table(page, self._pages, self._tasks.id), "")
        offers = self._labs[-1].links(page) + links.to_notebooks(page, settings)
        if settings.handouts and page.is_printed:
            offers += links.to_handouts(page, page.name, has_answers(page))
        offers += links.to_deck(page, page, settings)
        top = links.row(offers) + links.release_note(page, settings) + scripts
        return links.under_title(html, top and hide(top, ""))

    def check(self, site: StagedSite) -> None:
        """Warn of what the written site lacks."""
        self._displays.check_files(site, [page for _, book in self._books for page in book])

    def finish(self, site: StagedSite) -> None:
        """Add what is made from the written site: labs, scripts for use from disk, handouts."""
        for labs in self._labs:
            labs.write(site, self._listings)
        if not self._settings.directory_urls:
            offline.write_scripts(site.folder)
        for settings, chapters in self._books:
            from coursepress.render.paper.handouts import Printer  # for lxml and segno

            browser = self._background.browser
            printer = Printer(site, self._store, settings, self._listings, browser)
            printer.print_all(self._displays.on_paper(chapters))
