"""Read one page: its directives, values and maths before Markdown runs, and its nodes after."""

from collections import defaultdict
from functools import cache

from coursepress.document import displays, numbers, scripted, values
from coursepress.document.cells import CellLayout
from coursepress.document.formulas import Formulas
from coursepress.document.media import Media
from coursepress.document.nodes import Citation, Image, Node, Page, Reference, Value
from coursepress.document.placeholders import CLOSE, Inline, Placeholders
from coursepress.document.results import ExampleFailedError, Results
from coursepress.document.tree import TreeBuilder
from coursepress.faults import Fault, MarkupError, Place, PlaceOf, suggestion
from coursepress.progress import warn
from coursepress.read import foreign, jupyter_markdown, markup, words
from coursepress.read.answers import Mistake, Rewrite
from coursepress.read.cells import Cell
from coursepress.read.course import Example
from coursepress.read.spans import edited


class PageReader:
    """Fills in a page from its Markdown."""

    def __init__(self, results: Results, page: Page) -> None:
        self._results, self._formulas = results, Formulas(results)
        self.page, self.placeholders = page, Placeholders(page.faults.append)
        self._cells = CellLayout(results, self.placeholders, self._prose, self._html)
        self._texts: list[tuple[str, PlaceOf]] = []  # the page's Markdown, and that of its cells

    def expand(self, lines: list[str]) -> list[str]:
        """The page's Markdown, with tokens in place of everything that it embeds."""
        text, place_of = "\n".join(lines), self._places_in_file(lines)
        foreign.check_markdown(text, place_of)
        return self._scan(text, place_of, directives=True).split("\n")

    def nodes(self, html: str) -> list[Node]:
        """The page's body, given the HTML that was made from `expand`."""
        body = TreeBuilder(self.placeholders.nodes).build(html)
        numbers.warn_of_repeats(body, self._texts)
        return body

    def _places_in_file(self, lines: list[str]) -> PlaceOf:
        """Front matter and snippets shift the lines, so each is looked for in the file."""

        @cache
        def own_lines() -> list[int]:
            own = defaultdict(list)
            for number, line in reversed(list(enumerate(self.page.text.split("\n"), 1))):
                own[*line.split()].append(number)
            found = [own.get(tuple(line.split()), [n]) for n, line in enumerate(lines, 1)]
            return [same.pop() if same[1:] else same[0] for same in found]

        return lambda index: (self.page.source, own_lines()[index])

    def _scan(
        self, text: str, place_of: PlaceOf, directives: bool = False, in_cell: bool = False
    ) -> str:
        """The text with a token in place of each piece of markup."""
        self._texts.append((text, place_of))
        titles = words.for_answers(self.page.words)
        edits, position, line = [], 0, 0
        for start, end, found in markup.find(text, titles, self.page.works, in_cell):
            position, line = start, line + text.count("\n", position, start)
            if directives or not isinstance(found, markup.Directive):
                new = self._replacement(found, text[start:end], _shifted(place_of, line))
                edits.append((start, end, new))
        return edited(text, edits)

    def _replacement(self, found: markup.Markup, source: str, place_of: PlaceOf) -> str:
        match found:
            case markup.Directive():
                return self._directive(found, place_of)
            case markup.Diagram():
                diagram = displays.node(scripted.diagram(found.source), place_of(0))
                token = self.placeholders.block(self.placeholders.opening(diagram) + CLOSE)
                return _indented([token], found.indent)
            case Rewrite():
                return found.text
            case Mistake():
                self.page.faults.append(Fault(*place_of(0), found.message))
                return ""
        return self._inline(found, source, place_of)

    def _inline(self, found: markup.InLine, source: str, place_of: PlaceOf) -> str:
        try:
            return self.placeholders.inline(source, self._node(found, source, place_of))
        except MarkupError as error:
            return self.placeholders.inline(source, Value(source), Fault(*place_of(0), str(error)))
        except ExampleFailedError:
            return self.placeholders.inline(source, Value(source))

    def _node(self, found: markup.InLine, source: str, place_of: PlaceOf) -> Inline:
        match found:
            case markup.Maths():
                return self._formulas.node(found, place_of)
            case markup.Ref():
                return Reference(found.label, place_of(0), found.is_bare)
            case markup.Cite():
                return self._citation(found)
        return Value(values.text_of(source, self._results))

    def _citation(self, found: markup.Cite) -> Citation:
        works, key = self.page.works or {}, found.key
        if not key:
            return Citation(found.form)
        if key not in works:
            raise MarkupError(f'the bibliography has no key "{key}".{suggestion(key, works)}')
        names, year = works[key].names_in(self.page.words), works[key].year_in(self.page.words)
        return Citation(found.form.format(names=names, year=year), key)

    def _directive(self, directive: markup.Directive, place_of: PlaceOf) -> str:
        caption = " ".join(self._scan(directive.caption, place_of).split())
        paragraphs: list[str] = []
        try:
            paragraphs = self._paragraphs(directive, caption, place_of)
        except MarkupError as error:
            self.page.faults.append(Fault(*place_of(0), str(error)))
        return _indented(paragraphs, directive.indent)

    def _paragraphs(
        self, directive: markup.Directive, caption: str, place_of: PlaceOf
    ) -> list[str]:
        example, cells, part = directive.cells(self._results.course.examples)
        if example.name not in self._results.runs:  # it failed, and its own fault says why
            return []
        for cell in (cell for cell in cells if cell.is_code):
            foreign.check_code(cell.source, example.path, cell.line)
        if directive.is_task:
            return self._cells.task(example, cells[0], caption)
        if part == "output" and not any(self._cells.shown(example, x, part) for x in cells):
            message = f"{directive.words.strip()} shows nothing: there is no output."
            warn(Fault(*place_of(0), message))
        return self._cells.cells(example, cells, part, caption)

    def _media(self, example: Example) -> Media:
        return Media(self._results.course.root, example.path, self.page.root)

    def _html(self, example: Example, cell: Cell, html: str) -> Node:
        place = example.path, cell.line
        return displays.read(html, place, self._media(example), self._formulas.typesetter)

    def _prose(self, example: Example, cell: Cell, markdown: str) -> tuple[str, list[Image]]:
        """Markdown that a cell holds or displays, and the files that it shows."""

        def place_of(index: int) -> Place:
            return example.path, cell.line + (0 if cell.is_code else index)

        text, files = self._media(example).in_markdown(markdown.expandtabs(4), place_of)
        foreign.check_markdown(text, place_of)
        return jupyter_markdown.convert(self._scan(text, place_of, in_cell=True)), files


def _shifted(place_of: PlaceOf, lines: int) -> PlaceOf:
    return lambda index: place_of(lines + index)


def _indented(paragraphs: list[str], indent: str) -> str:
    # Two or three spaces under a list item are meant to be inside it.
    indent += " " * (0 if ">" in indent else -len(indent) % 4)
    lines = ["", *"\n\n".join(paragraphs).split("\n"), ""]
    return "\n".join(indent + line if line else indent.rstrip() for line in lines)
