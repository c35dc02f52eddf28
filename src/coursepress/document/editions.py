"""What a build may publish. This is decided here, before anything is rendered."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from html import unescape
from urllib.parse import quote, unquote, urlsplit

from coursepress.document import answers, offers, updates
from coursepress.document.nodes import EmbeddedCell, Node, Page, transform
from coursepress.document.references import Labels
from coursepress.document.results import Results
from coursepress.faults import MarkupError, Place
from coursepress.read import markup
from coursepress.read.settings import Settings

LINK_EDGE = re.compile(r"""<a\s[^<>]*?\bhref=["'](?P<address>[^"']*)[^<>]*>|</a>""")

type CellId = Place  # its example, and the line at which it starts


class Edition:
    """The `pages` of one build, without what is withheld and with their references filled in.

    `drafts` are the pages that the host leaves out without converting them: they have only `text`.
    """

    def __init__(
        self, pages: list[Page], drafts: list[Page], results: Results, settings: Settings
    ) -> None:
        self._all, self._results, self._settings = pages, results, settings
        lessons = [page for page in pages if not page.notebook_of]
        shown = [self._withhold(page) for page in lessons if self._is_due(page.release.page)]
        self._find_withheld_cells(lessons, shown, set(self._cells_of(drafts)))
        notebooks = [self._withhold(page) for page in pages if page.notebook_of]
        kept = {page.url: page for page in shown + self._used_notebooks(notebooks, shown)}
        self._unpublished = {page.url for page in pages + drafts} - kept.keys()
        self.offered: set[str] = set()  # the files that pages may link to, published or not
        if linked := {path for page in pages for path, _ in page.linked_files}:
            self._find_absent_files(linked, drafts, kept)

        self.labels = Labels(pages, kept.values())
        self.faults = self.labels.faults + [fault for page in pages for fault in page.faults]
        self.pages = [self._with_links(kept[page.url]) for page in pages if page.url in kept]
        self.faults += updates.faults(self.pages, results)
        for page in pages:  # a fault in what is withheld must not wait for the day of its release
            if kept.get(page.url) is not page:
                self.labels.resolve(page, self.faults.append)

    def revised(self, page: Page) -> Page:
        """One page that has been converted again, as far as the others are unchanged."""
        self.labels.add(page)
        return self._with_links(self._withhold(page))

    def withheld_files(self, drafted: set[str]) -> set[str]:
        """The addresses, from the top of the site, to which only drafts and withheld text lead."""
        lacks_nothing = not (drafted or self._unpublished or self._held_examples)
        if lacks_nothing and not any(page.lacks_answers for page in self.pages):
            return set()  # this saves 150 ms on a course of 17 examples
        return (drafted | self._addresses(self._all)) - self._addresses(self.pages)

    def withheld_results(self) -> set[str]:
        """What examples with withheld cells wrote, unless published text or code names it."""
        runs = [run for name, run in self._results.runs.items() if name in self._held_examples]
        written = {path for run in runs for path in run.dependencies.written}
        nodes = [node for page in self.pages for node in page.nodes] if written else []
        text = unquote("".join(x for x in nodes if isinstance(x, str)))
        text += "".join(x.cell.source for x in nodes if isinstance(x, EmbeddedCell))
        return {path for path in written if path.rpartition("/")[2] not in text}

    def _is_due(self, day: date) -> bool:
        return self._settings.shows_all or day <= self._settings.today

    def _find_absent_files(
        self, linked: set[str], drafts: list[Page], kept: dict[str, Page]
    ) -> None:
        """A link to a file that is withheld, or to a PDF that is not printed, is plain text too."""
        settings = self._settings
        # Only the written site shows which downloads a published notebook has.
        pages = [x for x in self._all if not (x.notebook_of and x.url in kept)]
        self.offered = offers.files_of(pages, settings) | offers.files_of(drafts, settings, True)
        made = offers.files_of(kept.values(), settings)
        made = {x for x in made if settings.handouts or not x.endswith(".pdf")}
        absent = (linked & self.offered) - made
        self._unpublished |= {quote(x.removesuffix(y)) for x in absent for y in ("", "index.html")}

    def _find_withheld_cells(
        self, lessons: list[Page], shown: list[Page], drafted: set[CellId]
    ) -> None:
        """Find the cells that are answers, and those that notebook pages and downloads lack."""
        uses = [(page, *use) for page in lessons for use in answers.cells_in(page.body)]
        embedded = {_id(cell) for _, cell, _ in uses}
        self._answers = embedded - {_id(cell) for _, cell, in_solution in uses if not in_solution}
        visible = [cell for page in shown for cell, _ in answers.cells_in(page.body)]
        self._visible_whole = {_id(cell) for cell in visible if answers.any_in([cell])}
        self._withheld = (embedded | drafted) - set(map(_id, visible))
        self._find_withheld_prose(embedded)
        # An answer that no page shows waits for all the pages that embed its example.
        held = {page.url for page in lessons if not self._is_due(max(vars(page.release).values()))}
        self._held_examples = {cell.example for page, cell, _ in uses if page.url in held}
        self._held_examples |= {name for name, _ in drafted}
        if not self._is_due(self._settings.solutions):
            self._held_examples |= self._results.runs.keys() - {name for name, _ in embedded}

    def _find_withheld_prose(self, embedded: set[CellId]) -> None:
        """Prose that no page embeds is withheld, or an answer, if the code below it is."""
        self._introductions: set[CellId] = set()
        for example in self._results.course.examples.values():
            following = None
            for cell in reversed(example.cells):
                if cell.is_code:
                    following = cell
                elif following and (own := (example.name, cell.line)) not in embedded:
                    code = example.name, following.line
                    if code in self._withheld:
                        self._withheld.add(own)
                    elif code in self._answers or "solution" in following.tags:
                        self._introductions.add(own)

    def _withhold(self, page: Page) -> Page:
        if not page.notebook_of:
            is_held = not self._is_due(page.release.answers) and answers.has_answers(page)
            return replace(answers.without_answers(page), lacks_answers=True) if is_held else page
        page = answers.with_body(page, transform(page.body, self._in_notebook))
        has_heading = any("<h1" in html for html in page.find_all(str))
        return page if has_heading else replace(page, title=page.notebook_of)

    def _in_notebook(self, node: Node) -> Node | None:
        if not isinstance(node, EmbeddedCell):
            return node
        cell = _id(node)
        if cell in self._withheld:
            return None
        has_raw_answer = node.cell.is_code and answers.any_in(node.children)  # in its downloads
        if has_raw_answer or cell in self._introductions:
            node = replace(node, is_answer=True)
        if node.example in self._held_examples and cell not in self._visible_whole:
            left = transform([node], answers.for_students)
            if not (left and isinstance(node := left[0], EmbeddedCell)):
                return None
        return replace(node, is_answer=node.is_answer or cell in self._answers)

    def _cells_of(self, drafts: list[Page]) -> Iterator[CellId]:
        for draft in drafts:
            for *_, found in markup.find(draft.text):
                if isinstance(found, markup.Directive):
                    with contextlib.suppress(MarkupError):  # a draft has no faults
                        example, cells, _ = found.cells(self._results.course.examples)
                        yield from ((example.name, cell.line) for cell in cells)

    def _used_notebooks(self, notebooks: list[Page], shown: list[Page]) -> list[Page]:
        """The notebook pages whose example a published page embeds or links to."""
        embedded = {name for page in shown for name in page.examples}
        unused = {x.url: x for x in notebooks if not (x.in_navigation or x.notebook_of in embedded)}
        reached = shown + [page for page in notebooks if page.url not in unused]
        while unused and reached:
            folders = {x.rpartition("/")[0] for x in self._addresses([reached.pop()], "notebooks/")}
            linked = [x for x in unused if unquote(x).rpartition("/")[0] in folders]
            reached += map(unused.pop, linked)
        return [page for page in notebooks if page.url not in unused]

    def _addresses(self, pages: list[Page], word: str = "") -> set[str]:
        links = [(x, y) for x in pages for y in answers.links_in(x.body) if word in x.url + y]
        found = {unquote(self._path(page, link)) for page, link in links if link[:1] != "#"}
        return found | {x.rstrip("/") + end for x in found for end in ("/", "/index.html")}

    def _path(self, page: Page, link: str) -> str:
        return urlsplit(page.resolve(unescape(link), self._settings.site_url) or "").path

    def _with_links(self, page: Page) -> Page:
        """Fill in the references, and make plain text of each link to an unpublished page."""
        page, is_dead = self.labels.resolve(page, self.faults.append), False

        def edge(tag: re.Match[str]) -> str:
            nonlocal is_dead  # a link's end may be in a later node than its start
            was_dead, path = is_dead, self._path(page, tag["address"] or "")
            is_dead = bool(tag["address"] and path and {path, f"{path}/"} & self._unpublished)
            return "" if is_dead or (was_dead and not tag["address"]) else tag[0]

        def change(node: Node) -> Node:
            return LINK_EDGE.sub(edge, node) if isinstance(node, str) else node

        return replace(page, body=transform(page.body, change)) if self._unpublished else page


def _id(node: EmbeddedCell) -> CellId:
    return node.example, node.cell.line
