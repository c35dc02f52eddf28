"""Divide a page's blocks among slides and the speaker's notes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

from jinja2 import Environment, FileSystemLoader
from lxml.html import builder

from coursepress.document.nodes import Page
from coursepress.render import assets
from coursepress.render.paper.article import DARK_ONLY, NOT_IN_SVG, Tag
from coursepress.render.slides import blocks
from coursepress.render.slides.blocks import Block, Kind, inner_html

TEMPLATES = Environment(loader=FileSystemLoader(assets.WEB), autoescape=True, trim_blocks=True)


@dataclass
class Part:
    """What stays together on a slide if it can, with what the speaker says about it."""

    shown: list[Tag] = field(default_factory=list)
    notes: list[Tag] = field(default_factory=list)


@dataclass
class Slide:
    """As the template takes it. `above` and `title` are HTML, and `kind` is its last block's."""

    above: str
    title: str
    kind: Kind | None = None
    anchor: str = ""
    parts: list[Part] = field(default_factory=list)


class SlideMaker:
    """Makes slides from the blocks of one page. In a written deck, the author has divided them."""

    def __init__(self, title: str, is_written: bool) -> None:
        self._is_written = is_written
        self.slides = [Slide("", title)]
        self._headings = {"h1": title}  # those above the current block
        self._prose: list[Tag] = []  # that has no slide yet
        self._is_full = True  # the next block starts a slide

    def make(self, page: Iterable[Block]) -> list[Slide]:
        for index, block in enumerate(page):
            match block.kind:
                case Kind.HEADING if block.tag.tag == "h1" and not index:
                    self.slides[0].title = self._headings["h1"] = inner_html(block.tag)
                case Kind.HEADING:
                    self._start_section(block.tag)
                case Kind.RULE:
                    self._keep_notes(len(self._prose))
                    self._is_full = True
                case Kind.NOTES:
                    self._prose.append(block.tag)
                    self._keep_notes(len(self._prose))
                case Kind.PROSE if not self._is_written:
                    self._prose.append(block.tag)
                case _:
                    self._show(block)
        self._keep_notes(len(self._prose))
        return self.slides

    def _start_section(self, heading: Tag) -> None:
        self._keep_notes(len(self._prose))
        self._headings = {level: x for level, x in self._headings.items() if level < heading.tag}
        self._headings[heading.tag] = inner_html(heading)
        self._add_slide().anchor = heading.get("id", "")

    def _add_slide(self) -> Slide:
        *outer, title = self._headings.values()
        self.slides.append(Slide(outer[-1] if outer[1:] else "", title))
        self._is_full = False
        return self.slides[-1]

    def _keep_notes(self, count: int) -> None:
        """Give the first paragraphs of the waiting prose to what the last slide shows last."""
        if count > 0:
            parts = self.slides[-1].parts
            if not parts:
                parts.append(Part())
            parts[-1].notes += self._prose[:count]
            del self._prose[:count]

    def _show(self, block: Block) -> None:
        slide, starts_slide = self.slides[-1], self._starts_slide(block)
        # Prose discusses the result above it, until its last paragraph turns to the next thing.
        if slide.kind in (Kind.CELL, Kind.FIGURE) or len(self.slides) == 1:
            self._keep_notes(len(self._prose) - 1)
        if starts_slide:
            slide = self._add_slide()
        if not slide.kind and block.kind is Kind.QUESTION:
            for title in block.tag.xpath("./p[@class='admonition-title']"):
                slide.above, slide.title = slide.title, inner_html(title)
                title.drop_tree()
        takes_lead = self._prose and block.kind in (Kind.TEXT, Kind.CELL)
        lead = blocks.lead_in(self._prose[-1]) if takes_lead else None
        if not (slide.kind and block.kind is Kind.STEP):
            slide.kind = block.kind
        slide.parts.append(Part([block.tag] if lead is None else [lead, block.tag], self._prose))
        self._prose = []

    def _starts_slide(self, block: Block) -> bool:
        kind = self.slides[-1].kind
        if self._is_full or not kind or block.kind is Kind.STEP:
            return self._is_full
        alone = {Kind.QUESTION} if self._is_written else {Kind.QUESTION, Kind.FIGURE}
        return bool(alone & {kind, block.kind})


def document(page: Page, body: str, fields: Mapping[str, Any]) -> str:
    """The deck's file. `body` is the page as `SlideRenderer` gives it."""
    root = blocks.parse(body)
    _move_addresses(root, page, fields["root"])
    is_written = page.slides == "only"
    slides = SlideMaker(escape(page.title), is_written).make(blocks.blocks(root))
    return TEMPLATES.get_template("slides/deck.html").render(
        fields,
        page=page,
        words=page.words,
        slides=slides,
        is_written=is_written,
        assets=fields["root"] + assets.FOLDER,
        joined=_joined,
    )


def _joined(tags: list[Tag]) -> str:
    for notes in (x for x in tags if x.tag == "aside" and "notes" in x.classes):
        notes.tag = "div"  # the template puts all of them in one
        notes.attrib.clear()
    return inner_html(builder.DIV(*tags))


def _move_addresses(root: Tag, page: Page, top: str) -> None:
    """Make the page's addresses work from the deck. An anchor on no slide leads to the page."""
    anchors = {*root.xpath(".//@id")}
    for tag in root.xpath(f".//*[@href or @src or @poster or @data]{NOT_IN_SVG}"):
        for name in ("href", "src", "poster", "data"):
            address = tag.get(name, "")
            is_inside = address.startswith("#") and unquote(address[1:]) in anchors
            target = page.resolve(address) if address and not is_inside else None
            if target is not None and not urlsplit(address).path.startswith("/"):
                tag.set(name, top + target)
        if tag.tag == "a" and not tag.get("href", "").startswith("#"):
            tag.set("target", "_blank")  # so that the lecture keeps its place
        if tag.get("src", "").endswith(DARK_ONLY):
            tag.drop_tree()
