"""Mark what gets a number: admonitions, and the images and tables that have a caption."""

import re
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from coursepress.document.nodes import Node, Number, walk
from coursepress.document.placeholders import Placeholders
from coursepress.faults import Fault, Place, PlaceOf
from coursepress.progress import warn
from coursepress.read.markup import LABEL, NUMBERED
from coursepress.read.words import Words

IMAGE = re.compile(
    r"(?s)(?P<image>!\[(?P<caption>.*)\]\(.*\))"
    r"\{:?(?P<before>[^{}#]*)#(?P<label>[\w:.-]+)(?P<after>[^{}]*)\}"
)
TABLE_CAPTION = re.compile(rf"(?s)Table: +(?P<caption>.*?)\s*(?:{LABEL})?")
TITLE = re.compile(rf"(?s)(?P<title>.*?)\s*(?:{LABEL})?")
DIGITS = r"\d+(?:\.\d+)*[a-z]?"
IN_CAPTION = re.compile(rf"<figcaption\b[^<>]*>\s*(?:<[^<>]+>)*Fig\w*\.? (?P<number>{DIGITS})")
IN_TITLE = re.compile(
    rf"(?:!!!|\?\?\?)[\w +-]*?\b(?P<kind>(?i:{'|'.join(NUMBERED)}))\b[\w -]*"
    rf'"(?:\w+ +)?(?P<number>{DIGITS})'
)


def warn_of_repeats(body: Sequence[Node], texts: list[tuple[str, PlaceOf]]) -> None:
    """Warn where an author has typed a number that another item of the page has too."""
    counts = Counter[tuple[str, str]]()
    for node in walk(body):
        if isinstance(node, Number):
            counts[node.kind, node.text] += 1
        elif isinstance(node, str):
            counts.update(("figure", number) for number in IN_CAPTION.findall(node))
    for text, place_of in texts:
        for typed in [*IN_TITLE.finditer(text), *IN_CAPTION.finditer(text)]:
            kind, number = typed.groupdict().get("kind", "figure").lower(), typed["number"]
            if counts[kind, number] > 1:
                line = text.count("\n", 0, typed.start("number"))
                warn(repeated(kind, number, place_of(line)))


def repeated(kind: str, number: str, place: Place) -> Fault:
    advice = "Change the number that you typed, or leave it out."
    return Fault(*place, f"this page has more than one {kind} {number}. {advice}")


def name_of(kind: str, words: Words) -> str:
    return {
        "figure": words("Figure"),
        "table": words("Table"),
        "exercise": words("Exercise"),
        "theorem": words("Theorem"),
        "lemma": words("Lemma"),
        "definition": words("Definition"),
        "example": words("Example"),
    }[kind]


class NumberMarker:
    """Works on Markdown's tree of one page, before the text in its blocks is parsed."""

    def __init__(self, placeholders: Placeholders, words: Words) -> None:
        self._placeholders, self._words = placeholders, words
        self._usual_titles = {
            "Solution": words("Solution"),
            "Answer": words("Answer"),
            "Hint": words("Hint"),
            "Quiz": words("Quiz"),
            "Proof": words("Proof"),
            "Notes": words("Notes"),
        }

    def mark(self, root: Element) -> None:
        for parent in list(root.iter()):
            if parent.tag == "details" or "admonition" in parent.get("class", "").split():
                self._admonition(parent)
            for before, block in zip([None, *parent], list(parent), strict=False):
                text = (block.text or "").strip() if block.tag in ("p", "li") else ""
                if image := IMAGE.fullmatch(text):
                    self._image(block, image)
                elif (caption := TABLE_CAPTION.fullmatch(text)) and _is_table(before):
                    assert before is not None
                    parent.remove(before)
                    self._figure(block, before, "table", caption)

    def _admonition(self, block: Element) -> None:
        title = next(iter(block), None)
        if title is None or not (title.tag == "summary" or "-title" in title.get("class", "")):
            return
        kind = next((x for x in block.get("class", "").split() if x in NUMBERED), None)
        if not kind:
            title.text = self._usual_titles.get(title.text or "", title.text)
            return
        parts = TITLE.fullmatch(title.text or "")
        assert parts
        # A title that starts "Exercise 3" or "3." keeps that number, as the prose may quote it.
        name = rf"(?:{kind}|{re.escape(name_of(kind, self._words))})"
        typed = re.match(
            rf"(?i){name} +({DIGITS})\b[.:]? *|({DIGITS})(?:[.:)] +|$)|{name}(?:: +|$)|",
            parts["title"],
        )
        assert typed
        rest = parts["title"][typed.end() :]
        number = self._number(block, kind, parts["label"], typed[1] or typed[2] or "", not rest)
        title.text = number + rest

    def _image(self, block: Element, parts: re.Match[str]) -> None:
        holder, others = Element("p"), (parts["before"] + parts["after"]).strip()
        holder.text = parts["image"] + (others and f"{{{others}}}")
        if block.tag == "li":
            block.text = ""
            block.insert(0, block := Element("p"))
        self._figure(block, holder, "figure", parts)

    def _figure(self, block: Element, content: Element, kind: str, parts: re.Match[str]) -> None:
        block.tag, block.text = "figure", ""
        block.set("class", f"cp-captioned cp-{kind}-block")
        block.append(content)
        number = self._number(block, kind, parts["label"], "", not parts["caption"])
        SubElement(block, "figcaption").text = number + parts["caption"]

    def _number(self, block: Element, kind: str, label: str | None, typed: str, alone: bool) -> str:
        if label := label or block.get("id"):
            block.set("id", label)
        labels = (label,) if label else ()
        return self._placeholders.inline("", Number(kind, label or "", labels, typed, alone))


def _is_table(block: Element | None) -> bool:
    return block is not None and block.tag == "table"
