"""Mark each quiz, choice and reason while Markdown works, and make nodes of what was marked."""

import re
from xml.etree.ElementTree import Element, SubElement

from coursepress.document import nodes
from coursepress.faults import Fault
from coursepress.read.quizzes import QUIZ

MARK = re.compile(r"\s*\[([ xX])\] +")
UNREAD = "Markdown does not see this quiz. Put a blank line before it, and check its indentation."
SEVERAL, RIGHT = "data-several", "data-right"


def mark(root: Element) -> None:
    """A tree processor. It must run before pymdownx.tasklist, which takes the same marks."""
    for quiz in [x for x in root.iter() if "quiz" in x.get("class", "").split()]:
        content = [part for child in quiz for part in _choices(child) or [child]]
        if right := sum(RIGHT in part.attrib for part in content):
            quiz[:] = content
            quiz.set("class", f"{quiz.get('class')} cp-quiz")
            if right > 1:
                quiz.set(SEVERAL, "")


def refuse_unread(page: nodes.Page, root: Element) -> None:
    """A tree processor. A quiz that Markdown took for prose would show its key as text."""
    prose = [text for x in root.iter() if x.tag != "code" for text in (x.text, x.tail) if text]
    for line in map(str.strip, "\n".join(prose).split("\n")):
        if QUIZ.match(line) and not page.faults:
            number = min(page.lines_with(line) or page.lines_with("quiz"), default=1)
            page.faults.append(Fault(page.source, number, UNREAD))


def node(kind: str, opening: str, closing: str) -> nodes.Element:
    """The node for an element of a class that `mark` gave. Its tags say nothing of the key."""
    if kind == "cp-quiz":
        bare = re.sub(f' {SEVERAL}(="")?', "", opening)
        return nodes.Quiz(bare, closing, has_several_right=bare != opening)
    if kind == "cp-choice":
        return nodes.Choice('<div class="cp-choice">', "</div>", is_right=RIGHT in opening)
    return nodes.Reason('<div class="cp-reason">', "</div>")


def _choices(block: Element) -> list[Element]:
    """The choices in a list. Any items before them are still a list, and part of the question."""
    question, choices = Element(block.tag, block.attrib), []
    for item in block if block.tag in ("ul", "ol") else []:
        is_loose = not item.text and len(item) and item[0].tag == "p"
        text = (item[0] if is_loose else item).text or ""
        if not (found := MARK.match(text)):
            question.append(item)
            continue
        choice = Element("div", {"class": "cp-choice"} | ({RIGHT: ""} if found[1] != " " else {}))
        choice.text = text[found.end() :]
        if reason := item[1:] if is_loose else item[:]:
            SubElement(choice, "div", {"class": "cp-reason"}).extend(reason)
        choices.append(choice)
    return [question, *choices] if choices and len(question) else choices
