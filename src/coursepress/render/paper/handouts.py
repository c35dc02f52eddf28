"""Make each handout and the books from the chapters' sheets, or take them from the store."""

import itertools
from dataclasses import dataclass

from coursepress.document.answers import has_answers, without_answers
from coursepress.document.nodes import Page
from coursepress.document.offers import BOOK, handout_file
from coursepress.faults import CourseError, Fault
from coursepress.progress import timed, warn
from coursepress.read.settings import Settings
from coursepress.render.browser import Browser
from coursepress.render.links import handout_files
from coursepress.render.listings import Listings
from coursepress.render.paper.article import NOWHERE, Article, PaperRenderer, titled
from coursepress.render.paper.sheets import Printout, SheetPrinter, Sheets
from coursepress.render.staging import StagedSite
from coursepress.store import fingerprints
from coursepress.store.store import Store

RECIPE = fingerprints.publisher("render/paper")
MOST_CHARACTERS = 10  # in a warning
FRONT_MATTER = 2  # pages, unless the contents run over
NUMBERED_PAGES = 256  # page numbers are printed in batches of this size, so few edits need more


@dataclass(frozen=True)
class Chapter:
    """One edition of a page. Its handout and the book have the same sheets."""

    page: Page
    article: Article
    sheets: Sheets


@dataclass(frozen=True)
class Volume:
    """A handout or a book."""

    chapters: list[Chapter]
    solutions: bool
    is_book: bool = False


class Handouts:
    """Makes the PDFs of one language. The browser starts at once on what the store lacks."""

    def __init__(
        self,
        site: StagedSite,
        pages: list[Page],
        store: Store,
        settings: Settings,
        listings: Listings,
        browser: Browser,
    ) -> None:
        self._site, self._pages, self._store, self._settings = site, pages, store, settings
        self._listings = listings
        self._printer = SheetPrinter(site.folder, store, settings, browser)
        self._lacking: set[str] = set()  # the characters that no font has
        self._book = settings.folder + BOOK
        _refuse_clashes(pages, self._book)
        self._volumes = self._plan()
        self._stored = {x: store.get("handouts", self._key(y)) for x, y in self._volumes.items()}
        missing = [self._volumes[file] for file, pdf in self._stored.items() if not pdf]
        if missing:
            self._printer.start(self._numbers(1))
        for chapter in (chapter for volume in missing for chapter in volume.chapters):
            self._printer.start(chapter.sheets)

    def write(self) -> None:
        """The browser goes on printing while the first PDFs are bound."""
        reused = sum(map(bool, self._stored.values()))
        with timed("Handouts") as notes:
            made = {x: pdf or self._bind(self._volumes[x]) for x, pdf in self._stored.items()}
            notes += [f"{len(made) - reused} printed", f"{reused} reused"]
            made.setdefault(handout_file(self._book, True), made[handout_file(self._book, False)])
            for file, pdf in made.items():
                self._site.write(file, pdf)
        if self._lacking:
            warn(_lack_of_font(self._lacking, self._pages))

    def _plan(self) -> dict[str, Volume]:
        """Each PDF, by its file."""
        volumes: dict[str, Volume] = {}
        editions = []  # of each page: the students', and then any with solutions
        for page in self._pages:
            files = handout_files(page.name, has_answers(page))
            own = {solutions: self._chapter(page, solutions) for solutions in files}
            volumes |= {files[solutions]: Volume([x], solutions) for solutions, x in own.items()}
            editions.append(own)
        for solutions, file in handout_files(self._book, any(True in x for x in editions)).items():
            chapters = [own.get(solutions, own[False]) for own in editions]
            volumes[file] = Volume(chapters, solutions, is_book=True)
        return volumes

    def _chapter(self, page: Page, solutions: bool) -> Chapter:
        shown, site_url = page if solutions else without_answers(page), self._settings.site_url
        renderer = PaperRenderer(shown, self._listings, site_url)
        body = renderer.body()
        inputs = RECIPE, body, solutions, page.url, page.title, site_url, repr(page.words)
        # Storing it saves a tenth of a build that has nothing to print.
        stored = self._store.get_or_make_json(
            "articles", lambda: vars(renderer.article(body, solutions)), *inputs
        )
        article = Article(**stored)
        return Chapter(page, article, self._printer.sheets(*article.images, article=vars(article)))

    def _key(self, volume: Volume) -> str:
        return self._store.key([x.sheets.key for x in volume.chapters], volume.is_book)

    def _bind(self, volume: Volume) -> bytes:
        from coursepress.render.paper.binding import Part, bind  # stored PDFs need no pikepdf

        settings, title = self._settings, volume.chapters[0].article.title
        printed = [self._printer.start(x.sheets).result() for x in volume.chapters]
        parts = [
            Part(printout.pdf, settings.site_url or NOWHERE, chapter.page.url)
            for printout, chapter in zip(printed, volume.chapters, strict=True)
        ]
        if volume.is_book:
            title = titled(settings.name, volume.solutions, settings.words)
            printed.append(self._front_matter(volume, [x.pages for x in printed]))
            parts.insert(0, Part(printed[-1].pdf, NOWHERE))
        numbers = self._printer.start(self._numbers(sum(x.pages for x in printed))).result()
        pdf = bind(parts, numbers.pdf, {"Title": title, "Author": settings.author})
        if lacking := {character for x in printed for character in x.lacking}:
            self._lacking |= lacking
        else:
            self._store.put("handouts", self._key(volume), pdf)
        return pdf

    def _front_matter(self, book: Volume, lengths: list[int]) -> Printout:
        """The cover and the contents, whose numbers depend on how long they are themselves."""

        def printout(own_length: int) -> Printout:
            starts = itertools.accumulate(lengths[:-1], initial=own_length + 1)
            contents = [
                (x.page.url, x.page.title, x.article.sections, start)
                for x, start in zip(book.chapters, starts, strict=True)
            ]
            sheets = self._printer.sheets(contents=contents, solutions=book.solutions)
            return self._printer.start(sheets).result()

        return printout(printout(FRONT_MATTER).pages)

    def _numbers(self, pages: int) -> Sheets:
        return self._printer.sheets(numbered_pages=pages + -pages % NUMBERED_PAGES)


def _refuse_clashes(chapters: list[Page], book: str) -> None:
    """No handout may take the name of another, even on a file system that ignores case."""
    owners = dict.fromkeys(handout_files(book, True).values(), "the book")
    faults = []
    for page in chapters:
        for file in handout_files(page.name, has_answers(page)).values():
            if (owner := owners.setdefault(file.lower(), page.source)) != page.source:
                clash = f"its handout would be {file}, and so is that of {owner}"
                faults.append(Fault(page.source, 1, f"{clash}. Rename the page."))
    if faults:
        raise CourseError(*faults)


def _lack_of_font(characters: set[str], pages: list[Page]) -> Fault:
    """At the first line that has one of them. They may all come from a cell or from mkdocs.yml."""
    lines = [(x, n, line) for x in pages for n, line in enumerate(x.text.split("\n"), 1)]
    found = (x for x in lines if not characters.isdisjoint(x[2]))
    page, number, line = next(found, (pages[0], 1, ""))
    shown = sorted(characters, key=lambda x: (x not in line, x))[:MOST_CHARACTERS]
    listed = " ".join(shown) + " ..." * (len(characters) > MOST_CHARACTERS)
    advice = "Install a font that has them, such as one of the Noto family."
    message = f"the PDFs show empty boxes, since no font on this machine has {listed}"
    return Fault(page.source, number, f"{message} (U+{ord(shown[0]):04X}). {advice}")
