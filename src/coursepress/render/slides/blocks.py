"""Split a page's HTML into blocks, and say what each is to a deck."""

import copy
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from html import escape

from lxml import html
from lxml.html import builder

from coursepress.render.paper.article import NOT_IN_OUTPUT, Tag, drop_link_symbols, unfold
from coursepress.render.paper.conventions import put_captions_above_tables
from coursepress.render.slides.html import MARK

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
WORDLESS = ("img", "svg", "video", "audio", "iframe", "canvas", "object", "embed", "script", "hr")
SHOWN, STEP = "cp-shown", "fragment"  # the second is the name that reveal.js knows
SENTENCE_END = re.compile(r"[.?!][”\")]*\s+(?![a-z\d])|[。？！]")
LONGEST_LEAD = 170  # characters, which are two lines


class Kind(Enum):
    """What a block is to a deck."""

    HEADING = auto()
    RULE = auto()
    NOTES = auto()
    PROSE = auto()
    TEXT = auto()  # a formula, list or box, or a paragraph that is marked
    CELL = auto()  # code, output or a table
    FIGURE = auto()
    QUESTION = auto()
    STEP = auto()  # an answer, or anything else that is folded on the page


@dataclass(frozen=True)
class Block:
    """An element at the top level of a page."""

    kind: Kind
    tag: Tag


def parse(page: str) -> Tag:
    """A page without what its author leaves out, and with nothing to unfold or scroll to."""
    root: Tag = html.fragment_fromstring(f"<div>{page}</div>", create_parent="div")
    root[0].drop_tag()
    drop_link_symbols(root)
    _obey_marks(root)
    _move_footnotes(root)
    for works in root.find_class("cp-works"):
        _show_all_of(works)
    for section in root.iter("section"):  # reveal.js would take it for a slide
        section.tag = "div"
    _mark_steps(root)
    unfold(root)
    for cell in root.find_class("cp-embedded"):
        _show_all_of(cell)
    put_captions_above_tables(root)
    return root


def blocks(root: Tag) -> Iterator[Block]:
    for tag in _top_level(root):
        if tag.text_content().strip() or any(x.tag in WORDLESS for x in tag.iter()):
            yield Block(_kind(tag), tag)


def lead_in(paragraph: Tag) -> Tag | None:
    """A paragraph's last sentence, if it is short and runs on into what follows."""
    lead = copy.deepcopy(paragraph)
    for note in [*lead.find_class("cp-footnote"), *lead.find_class("footnote-ref")]:
        note.drop_tree()
    if lead.tag != "p" or re.search(r"[.?!。？！][”\")]*\s*$", lead.text_content()):
        return None
    for child in reversed([None, *lead]):
        text = (lead.text if child is None else child.tail) or ""
        ends = [x.end() for x in SENTENCE_END.finditer(text)]
        if child is not None and SENTENCE_END.fullmatch(child.text_content()[-1:] + text[:1]):
            ends.insert(0, 0)  # as after "*A sentence in italics.*"
        if ends:
            del lead[: 0 if child is None else lead.index(child) + 1]
            lead.text = text[ends[-1] :]
            break
    lead.attrib.clear()
    lead.classes.add("cp-lead")
    return lead if len(" ".join(lead.text_content().split())) <= LONGEST_LEAD else None


def inner_html(tag: Tag) -> str:
    children = (html.tostring(child, encoding="unicode") for child in tag)
    return escape(tag.text or "", quote=False) + "".join(children)


def _obey_marks(root: Tag) -> None:
    """Apply each `<!-- slide -->` and `<!-- no slide -->`, and remove all comments."""
    for comment in root.xpath(".//comment()"):
        mark, parent = MARK.fullmatch(comment.text or ""), comment.getparent()
        if parent is None:
            continue
        is_inside = parent.tag in ("p", "li", *HEADINGS)
        marked = [parent] if is_inside else comment.xpath("following-sibling::*[1]")
        comment.drop_tree()
        if not mark:
            continue
        if parent.tag == "p" and not (len(parent) or parent.text_content().strip()):
            marked = parent.xpath("following-sibling::*[1]")
            parent.drop_tree()
        for block in marked:
            if mark["no"]:
                _leave_out(block)
            else:
                block.classes.add(SHOWN)


def _leave_out(block: Tag) -> None:
    """Remove a block. A heading takes its section with it."""
    if block.tag in HEADINGS:
        ends = HEADINGS[: HEADINGS.index(block.tag) + 1]
        while (after := block.getnext()) is not None and after.tag not in ends:
            if "footnote" in after.get("class", "").split():
                break
            after.getparent().remove(after)
    if block.getparent() is not None:
        block.drop_tree()


def _move_footnotes(root: Tag) -> None:
    """Put each footnote into the paragraph that cites it, and so on its slide or in its notes."""
    for footnotes in root.xpath("./div[@class='footnote']"):
        footnotes.drop_tree()
        notes = {f"#{note.get('id')}": note for note in footnotes.iter("li")}
        for link in (links := root.find_class("footnote-ref")):
            note = notes.pop(link.attrib.pop("href", ""), None)
            if note is not None:
                places = link.xpath("ancestor::*[self::p or self::li or self::figcaption]")
                for paragraph in note.findall("p"):
                    paragraph.drop_tag()
                small = builder.SMALL(builder.CLASS("cp-footnote"), builder.SUP(link.text or ""))
                small[0].tail = " " + (note.text or "")
                small.extend(note)
                (places[-1] if places else link.getparent().getparent()).append(small)
                links += small.find_class("footnote-ref")


def _mark_steps(root: Tag) -> None:
    for block in root.xpath(f".//details{NOT_IN_OUTPUT} | .//*[@class]"):
        if "notes" in block.classes and (block.tag == "details" or "admonition" in block.classes):
            for title in block.xpath("./summary | ./p[@class='admonition-title']"):
                title.drop_tree()
            block.tag = "aside"
            block.set("class", "notes")
            continue
        is_answer = bool({"solution", "cp-answer", "cp-key"} & {*block.classes})
        is_folded = block.tag == "details" and "open" not in block.attrib
        is_folded &= not block.xpath("ancestor::*[@class='cp-html']")
        is_inside = any(STEP in x.classes or x.tag == "aside" for x in block.iterancestors())
        if (is_answer or (is_folded and not _is_question(block))) and not is_inside:
            block.classes.add(STEP)


def _show_all_of(holder: Tag) -> None:
    for child in holder:
        child.classes.add(SHOWN)
    holder.drop_tag()


def _top_level(root: Tag) -> Iterator[Tag]:
    """Each child, with loose text as paragraphs, and displayed formulas out of their paragraphs."""
    yield builder.P(root.text or "")
    for tag in list(root):
        loose, tag.tail = tag.tail or "", None
        formulas = tag.xpath("self::p/span[@class='cp-maths']")
        for formula in formulas if SHOWN not in tag.classes else []:
            before = builder.P(tag.text or "", *tag[: tag.index(formula)])
            tag.text, formula.tail = formula.tail, None
            tag.remove(formula)
            yield from (before, formula)
        yield from (tag, builder.P(loose))


def _is_question(tag: Tag) -> bool:
    return bool({"exercise", "cp-quiz", "cp-task"} & {*tag.classes})


def _kind(tag: Tag) -> Kind:
    classes, has_words = {*tag.classes}, bool(tag.text_content().strip())
    if tag.tag in HEADINGS:
        return Kind.HEADING
    if tag.tag == "hr":
        return Kind.RULE
    if tag.tag in ("script", "style") or (tag.tag == "aside" and "notes" in classes):
        return Kind.NOTES
    if STEP in classes:
        return Kind.STEP
    if _is_question(tag):
        return Kind.QUESTION
    if tag.tag == "table" or {"cp-cell", "cp-table-block", "cp-caption", "highlight"} & classes:
        return Kind.CELL
    if tag.tag == "figure" or not has_words:
        return Kind.FIGURE
    has_picture = bool(tag.xpath(".//img[not(@class)] | .//video | .//iframe"))
    return Kind.PROSE if tag.tag == "p" and not (SHOWN in classes or has_picture) else Kind.TEXT
