"""The files that a site's pages show or offer: figures, downloads, labs, decks and handouts."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from coursepress.document.nodes import Page
from coursepress.document.offers import download_stem
from coursepress.document.results import Results
from coursepress.read.course import walk
from coursepress.read.settings import Settings
from coursepress.render import assets, figures, font, offline
from coursepress.render.background import Background
from coursepress.render.contents import Contents
from coursepress.render.displays import Displays
from coursepress.render.downloads import Downloads
from coursepress.render.labs.site import Labs
from coursepress.render.listings import Listings
from coursepress.render.needs import NeedsFinder
from coursepress.render.requirements import providers
from coursepress.render.sharing import SharedFiles
from coursepress.render.staging import StagedSite
from coursepress.render.stills import Stills
from coursepress.render.tasks.site import Tasks
from coursepress.run.runner import Runner
from coursepress.store import fingerprints
from coursepress.store.store import Store

if TYPE_CHECKING:
    from coursepress.render.paper.handouts import Handouts


class Website:
    """The site of one build, in all its languages."""

    def __init__(
        self, site: StagedSite, results: Results, store: Store, background: Background
    ) -> None:
        self._site, self._results, self._store, self._background = site, results, store, background
        self.stills = Stills(store, background)
        self._displays = Displays(results.course.root, store, background)
        self._listings = Listings(results.course.examples, store, background.thread)
        self._languages: list[Contents] = []

    def prepare(self, runner: Runner, settings: Settings) -> None:
        """Start what will be needed later, so that it overlaps with the examples."""
        if settings.handouts and (self._pages_have_changed(settings.docs_dir) or runner.jobs):
            self._background.browser.start()  # which takes a second
        if runner.expects_plotly():
            self._background.plotly.start()
        if runner.jobs:  # each of these takes 0.1 to 0.3 s
            for module in ("nbformat", "coursepress.render.labs.prose"):
                self._background.thread.submit(import_module, module)
            self._background.thread.submit(providers, self._store)
            self._background.thread.submit(font.subset, self._store, "")

    def _pages_have_changed(self, docs: Path) -> bool:
        """Since the last build with handouts."""
        now = [fingerprints.content(path) for path in walk(docs) if path.endswith(".md")]
        if now == self._store.get_json("local", "pages"):
            return False
        self._store.put_json("local", "pages", now)
        return True

    def add_language(self, pages: list[Page], settings: Settings) -> Contents:
        """Write all that the pages of one language show or offer, and nothing of any other."""
        results, store, site = self._results, self._store, self._site
        nodes = [node for page in pages for node in page.nodes]
        site.write_all(figures.files(nodes, self.stills.wait()))
        site.write_all(self._displays.files(pages))
        shared = SharedFiles(results.course, settings, NeedsFinder(results, store, pages))
        labs, downloads = Labs(results, store, settings, shared, pages), {}
        for page in (page for page in pages if page.notebook_of):
            downloads[page.notebook_of] = Downloads(results, store, shared, settings.repo_url, page)
            for suffix, data in downloads[page.notebook_of].files.items():
                site.write(download_stem(page, settings) + suffix, data)
        tasks = Tasks(results, pages, with_lab=labs.names)
        tasks.write(site)
        assets.write(site)
        if figures.has_live_views(nodes) or tasks.has_pictures:
            assets.write_plotly(site)
        if decks := [page for page in pages if page.has_deck(settings.slides)]:
            from coursepress.render.slides.site import Decks

            Decks(store, settings, self._listings, self._displays).write(decks, pages, site)
        contents = Contents(pages, settings, self._displays, self._listings, tasks, labs, downloads)
        self._languages.append(contents)
        return contents

    def check(self) -> None:
        """Warn of what the written site lacks."""
        chapters = [page for language in self._languages for page in language.chapters]
        self._displays.check_files(self._site, chapters)

    def finish(self) -> None:
        """Add the maths font, and what is made from the written site."""
        site, pages = self._site, [page for x in self._languages for page in x.pages]
        printing = [self._start_printing(x) for x in self._languages if x.chapters]
        if maths := font.maths_in([node for page in pages for node in page.nodes]):
            site.write(f"{assets.FOLDER}/maths.woff", font.subset(self._store, maths))
        for language in self._languages:
            language.labs.write(site, self._listings)
        if not self._languages[-1].settings.directory_urls:
            offline.write_scripts(site.folder, [x.settings.folder for x in self._languages])
        for handouts in printing:
            handouts.write()

    def _start_printing(self, language: Contents) -> Handouts:
        from coursepress.render.paper.handouts import Handouts  # with lxml and segno

        pages, browser = self._displays.on_paper(language.chapters), self._background.browser
        return Handouts(self._site, pages, self._store, language.settings, self._listings, browser)
