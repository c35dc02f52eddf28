"""Check the quizzes in a page's Markdown. What Markdown would misread could give a key away.

The text comes with its code, comments and formulas masked, as for read/answers.py.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from coursepress.read.answers import ADMONITION, LINE, STARTS_A_BLOCK, Found, Mistake, Rewrite

BULLET = r"(?:[-*+]|\d+\.)"
QUIZ = re.compile(rf"(?i)(?:{BULLET} +)?(?:!!!|\?\?\?\+?) ?(?:[\w-]+ +)*quiz(?![\w-])")
CHOICE = re.compile(rf"{BULLET} +\[(?P<mark>[ xX])\] +\S")
LIKE_A_CHOICE = re.compile(rf"(?:{BULLET} *)?\[ *[xX*✓✔]? *\](?![(\[:])")

NO_CHOICES = (
    'this quiz has no choices. Write "- [ ] A wrong one" and "- [x] A right one" under its '
    "question, and indent them all by four spaces."
)
OPENER = 'write !!! quiz "Title" on a line of its own, indented by a multiple of four spaces.'
NO_KEY = 'this quiz has no right choice. Mark one with "- [x]".'
MALFORMED = 'write a choice as "- [ ] Its text" or "- [x] Its text".'
MISPLACED = "indent each choice by four spaces more than its quiz, and keep the choices together."
SLIPPED = (
    "this may be part of the quiz above. If it is, indent a choice by four spaces more than the "
    "quiz, and a reason by eight. If not, put a sentence without indentation before it."
)
NOT_A_REASON = (
    "if this is a reason, indent it by four spaces more than its choice. If not, move it above "
    "the choices or out of the quiz."
)
JOINED = (
    "if this is a reason, put a blank line before it. If it is more of the choice, indent it by "
    "only two spaces more than the choice."
)
HEADING = "a choice's reason cannot hold a heading, which the table of contents would show."

type Line = re.Match[str]


def find_quizzes(masked: str) -> Iterator[Found]:
    lines = list(LINE.finditer(masked))
    for index, opener in enumerate(lines):
        if QUIZ.match(opener["text"]):
            margin, end = _margin(opener) + 4, index + 1
            while end < len(lines) and _margin(lines[end]) >= margin:
                end += 1
            quiz = lines[index:end]
            if mistake := _first_mistake(quiz, lines[end : end + 2]):
                line, message = mistake
                yield line.start(), line.start(), Mistake(message)
                continue
            # Markdown sees a list only after a blank line, and GitHub's readers leave that out.
            for above, line in pairwise(quiz):
                if CHOICE.match(line["text"]) and _touches(above, line):
                    yield line.start(), line.start(), Rewrite(line["margin"].rstrip() + "\n")


def _first_mistake(quiz: Sequence[Line], after: Sequence[Line]) -> tuple[Line, str] | None:
    opener, marks = quiz[0], ""
    block, is_quoted = ADMONITION.match(opener["text"]), ">" in opener["margin"]
    if not block or opener["text"][0] not in "!?" or (_margin(opener) % 4 and not is_quoted):
        return opener, OPENER
    margin, part = _margin(opener) + 4, "question"
    for above, line in pairwise(quiz):
        text, depth = line["text"], _margin(line) - margin
        if choice := CHOICE.match(text):
            if depth or part == "end":
                return line, MISPLACED
            marks, part = marks + choice["mark"], "choice"
        elif LIKE_A_CHOICE.match(text):
            return line, MALFORMED
        elif part in ("question", "end") and (depth or not marks):
            continue
        elif not depth and text.startswith(("???", "!!!")):  # a hint, or a solution
            part = "end"
        elif text.startswith("#") and not depth % 4:
            return line, HEADING
        elif part == "choice" and _touches(above, line):
            if depth == 4 and above["text"].rstrip().endswith((".", "?", "!")):
                return line, JOINED
        elif depth >= 4 or _touches(above, line):
            part = "reason"
        else:
            return line, NOT_A_REASON
    if after and LIKE_A_CHOICE.match(after[0]["text"]):
        return after[0], SLIPPED
    if not marks.strip():
        return opener, NO_KEY if marks else NO_CHOICES
    if after and not (STARTS_A_BLOCK.match(after[0]["text"]) or after[0]["text"][0] in "<@"):
        announces_code = after[0]["text"].rstrip().endswith(":")
        goes_on = any(_margin(line) >= margin for line in after[1:]) and not announces_code
        if goes_on or _margin(after[0]) > _margin(opener) or _touches(quiz[-1], after[0]):
            return after[0], SLIPPED
    return None


def _margin(line: Line) -> int:
    return len(line["margin"])


def _touches(above: Line, line: Line) -> bool:
    return line.start() == above.end() + 1
