"""The model of a page. A plain string among the nodes is HTML that Markdown made from prose."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal
from urllib.parse import urljoin

from coursepress.faults import Fault, Place
from coursepress.read.bibliography import Work
from coursepress.read.cells import Cell
from coursepress.read.release import Release
from coursepress.read.words import Words

FIGURES = "assets/coursepress/figures"  # the folder of all pictures in the site


@dataclass(frozen=True)
class Value:
    """What a `@value` gives."""

    text: str


@dataclass(frozen=True)
class Reference:
    """A `@ref`. It gets its text once all pages are read, and a link if its target is published."""

    label: str
    place: Place
    is_bare: bool = False  # LaTeX's \\ref, after which the author has written "Figure" already
    text: str = ""
    href: str = ""  # from the page that it stands on


@dataclass(frozen=True)
class Citation:
    """The "Cover 1965" that a `[@key]` gives or, with no key, one of the brackets around it."""

    text: str
    key: str = ""


@dataclass(frozen=True)
class Number:
    """The "Figure 4" at the start of a caption or a title. `text` is the 4."""

    kind: str
    anchor: str
    labels: tuple[str, ...] = ()
    text: str = ""
    stands_alone: bool = False


@dataclass(frozen=True)
class Formula:
    """Maths in a line, with the punctuation that touches it, or a displayed equation."""

    text: str
    mathml: str
    display: bool
    before: str = ""
    after: str = ""
    tex: str = ""  # with its values and references filled in
    references: tuple[Reference, ...] = ()  # those that are still to be filled in


@dataclass(frozen=True)
class Printed:
    """Text that a cell printed."""

    text: str
    is_error: bool = False
    coded: str = ""  # the text with a terminal's colour codes, if it has any


@dataclass(frozen=True)
class Image:
    """A picture that a cell showed. `file` is its path in the site."""

    file: str
    data: bytes
    title: str = ""
    size: tuple[int, int] | None = None


@dataclass(frozen=True)
class Slider:
    """The steps of a Plotly slider or drop-down menu."""

    labels: list[str]
    active: int
    prefix: str
    suffix: str
    is_menu: bool


@dataclass(frozen=True)
class LiveView:
    """A Plotly figure, as web/plot.js takes it. `file` is the path of its still in the site."""

    file: str
    json: str
    title: str
    size: tuple[int, int]
    is_3d: bool
    sliders: list[Slider]
    buttons: list[str]
    place: Place  # of its cell


@dataclass(frozen=True, kw_only=True)
class Parent:
    """A node that holds others."""

    children: Sequence[Node] = ()


@dataclass(frozen=True)
class EmbeddedCell(Parent):
    """A cell of an example. Its children are its prose, or a `CodeCell` or `Task` and a caption."""

    example: str
    cell: Cell
    is_answer: bool = False
    unsolved: Cell | None = None  # what students get, if it is a solved task or the check of one
    files: tuple[Image, ...] = ()  # the media in its prose


@dataclass(frozen=True)
class Task(Parent):
    """A cell with its gap open, for the reader to fill. Its children are its caption."""

    example: str
    index: int  # among the example's code cells
    cell: Cell
    checks: tuple[Cell, ...]


@dataclass(frozen=True)
class CodeCell(Parent):
    """An embedded cell. Its children are its output."""

    example: str
    index: int  # among the example's code cells
    shows_code: bool
    shows_output: bool
    folds_code: bool = False
    has_gap: bool = False  # the lines between a task's markers are left out


@dataclass(frozen=True)
class Figure(Parent):
    """A figure of a cell. Its children are its caption, and `name` describes it if it has none."""

    content: Image | LiveView
    name: str
    anchor: str


@dataclass(frozen=True)
class Element(Parent):
    """Some nodes between two HTML tags."""

    opening: str
    closing: str
    number: str = ""


class Exercise(Element):
    """A question for the student, which gives its page a handout."""


class Solution(Element):
    """An answer, which the students' edition leaves out."""


@dataclass(frozen=True)
class Quiz(Element):
    """A question, and its `Choice` nodes."""

    has_several_right: bool = False


@dataclass(frozen=True)
class Choice(Element):
    """A choice of a quiz. Where answers are withheld, `is_right` is None and it has no `Reason`."""

    is_right: bool | None = None


class Reason(Element):
    """Why a choice is right or wrong."""


class Footnote(Element):
    """The text of a footnote, at the end of its page."""


type Node = str | Value | Reference | Citation | Number | Formula | Printed | Parent


@dataclass(frozen=True)
class Page:
    """A page of the site."""

    source: str  # its Markdown, or the example of a notebook page, for faults
    name: str  # its path under docs/, without the suffix
    url: str  # from the top of the site
    root: str  # the way from the page to the top, such as ../../
    text: str = ""  # its file, in which faults find their lines
    title: str = ""
    words: Words = field(default_factory=Words)
    works: Mapping[str, Work] | None = None  # the course's bibliography
    body: Sequence[Node] = ()
    notebook_of: str = ""  # the example, if this is its notebook page
    in_navigation: bool = False
    handout: bool | None = None  # from its front matter
    slides: bool | Literal["only"] | None = None  # likewise
    release: Release = field(default_factory=Release)
    lacks_answers: bool = False  # it has some, but they are held back
    linked_files: list[tuple[str, int]] = field(default_factory=list)  # of offers.py, with lines
    faults: list[Fault] = field(default_factory=list)

    @cached_property
    def nodes(self) -> list[Node]:
        """All that its body holds, at any depth."""
        return walk(self.body)

    def find_all[T](self, kind: type[T]) -> list[T]:
        return [node for node in self.nodes if isinstance(node, kind)]

    @cached_property
    def examples(self) -> list[str]:
        """Those that it embeds."""
        return list(dict.fromkeys(cell.example for cell in self.find_all(EmbeddedCell)))

    @cached_property
    def is_lesson(self) -> bool:
        has_questions = any(isinstance(node, Exercise | Quiz) for node in self.nodes)
        return not self.notebook_of and bool(self.examples or has_questions)

    @property
    def is_printed(self) -> bool:
        return self.is_lesson if self.handout is None else self.handout

    def has_deck(self, lessons_have: bool) -> bool:
        return (lessons_have and self.is_lesson) if self.slides is None else bool(self.slides)

    def lines_with(self, text: str) -> list[int]:
        return [n for n, line in enumerate(self.text.split("\n"), 1) if text in line]

    def resolve(self, link: str, site_url: str = "") -> str | None:
        """A link on this page as an address from the top of the site, if it leads into the site."""
        top = (site_url or "https://site.invalid").rstrip("/") + "/"
        url = urljoin(top + self.url, link)
        return url.removeprefix(top) if url.startswith(top) else None


def walk(nodes: Sequence[Node]) -> list[Node]:
    """Each node of a tree, a parent before its children."""
    found = []
    for node in nodes:
        found.append(node)
        if isinstance(node, Parent):
            found += walk(node.children)
    return found


def transform(nodes: Sequence[Node], change: Callable[[Node], Node | None]) -> list[Node]:
    """The tree with each node changed, a parent before its children. None removes a node."""
    changed = []
    for node in nodes:
        new = change(node)
        if isinstance(new, Parent) and new.children:
            children = transform(new.children, change)
            new = new if children == new.children else replace(new, children=children)
        if new is not None:
            changed.append(new)
    return changed
