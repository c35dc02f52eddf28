"""Find the answers in a page's Markdown. Anything that only may be an answer is refused.

The text comes with its code, comments and formulas masked, so each of those is a single line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches

from coursepress.read.words import AnswerTitles, folded

WORDS = ["solution", "solutions", "answer", "answers"]
_NAME = r"""
    (?:(?:the|worked|model|sample|full|suggested|possible|alternative|exercise|question|problem|task
        |\d[\w.]*)\W+)*
    (?:solution|answer)s?(?:\W+(?:to|for|of|exercises?|question|problem|task|part|key|\d[\w.]*|[a-h]))*
"""
# "Solution 1", "Worked answer:", "Solution to exercise 2b"
PLAIN_TITLE = re.compile(rf"(?ix) \W* {_NAME} \W*")
# "Show the solution" and "Solution: by hand" are answers if they are folded.
LIKELY_TITLE = re.compile(
    rf"(?ix) \W* (?:(?:click|here|to|for|show|see|view|reveal|check|a|my|your)\W+)* {_NAME}"
    r"(?:\s*[:(].*|\s+[-–—]\s.*|\W*)"
)
NUMBER = re.compile(r"\d[\d.]*[a-z]?\b|\d|\b[a-h]\b")
LINE = re.compile(r"^(?P<margin>[ >]*)(?P<text>[^ >\n].*)", re.MULTILINE)
ADMONITION = re.compile(
    r"(?:(?:[-*+]|\d+\.) +)?(?:(?P<folded>\?\?\?\+?)|!!!) *"
    r'(?P<kinds>[\w -]*?) *(?:"(?P<title>.*)")? *(?:\{:? *#[^{}]*\} *)?$'
)
DETAILS = re.compile(
    r"(?is)<details\b(?P<attributes>[^>]*)>\s*<summary\b[^>]*>(?P<title>.*?)</summary>"
)
CLASS = re.compile(r"""\sclass=(".*?"|'.*?'|[^\s>]+)""")
# A block that Markdown cannot read, and one of MyST or Quarto.
BROKEN_OPENER = re.compile(r"\?\?|!![^\[]|:::(?! \w)")
# A tab, a block of pymdownx.blocks, and a class that is not `solution`.
OTHER_BLOCK = re.compile(
    r"""===[+!]* +"(.*)"|/{3,} *(?:[\w-]+ *\| *)?(\S.*)|<\w+ class=["'](answers?|solutions)["']"""
)
# A heading, or a label at the start of a paragraph.
LABEL = re.compile(
    r"#+ +(.*)|(?:\*\*?|__?|\[!|<(?!summary)\w+>)([^*_\]<]+)(?:\W*$|\W+(?![a-z])\b|</\w+>)"
    r"|([^:：.*_<]+)(?:[:：.]|$)"
)
ALL_ANSWERS = re.compile(r"(?i)#+ +(?:solutions|answers)(?: to (?:the )?exercises)?\W*$")
STARTS_A_BLOCK = re.compile(r"\?\?\?|!!!|===|#|\[\^|<div|(?:[-*+]|\d+\.) ")
MAY_FOLLOW_AN_ANSWER = re.compile(r"</|<!--|(?:\?\?\?\+?|!!!) *(?:hint|exercise|solution|answer)")

INDENT = "indent a solution by a multiple of four spaces, and its answer by four more"
SLIPPED = (
    "this may be part of the solution above. If it is, indent it like the rest of that answer. "
    "If not, move it above the solution, or put a sentence without indentation before it."
)
UNCLEAR = 'this may be an answer. If it is, put it under "??? solution". If not, reword it.'


@dataclass(frozen=True)
class Rewrite:
    """What to write instead, so that a block has the class `solution`."""

    text: str


@dataclass(frozen=True)
class Mistake:
    """Markup that would not do what its author meant."""

    message: str


Found = tuple[int, int, Rewrite | Mistake]


def find_answers(masked: str, titles: AnswerTitles) -> Iterator[Found]:
    lines = list(LINE.finditer(masked))
    exercise: re.Match[str] | None = None  # the latest, until a heading ends its section
    solutions: dict[int, re.Match[str] | None] = {}  # each one's exercise, by its index in `lines`
    answer_margin, has_exercises = None, False
    for index, line in enumerate(lines):
        margin, text = len(line["margin"]), line["text"]
        if answer_margin is not None and margin > answer_margin:  # inside a solution
            continue
        answer_margin, at = None, line.start("text")
        block = ADMONITION.match(text)
        if block and _is_answer(block, titles):
            solutions[index], answer_margin = exercise, margin
            yield at + block.start("kinds"), at + block.end("kinds"), _as_solution(block)
        elif block and "exercise" in block["kinds"].lower().split():
            exercise, has_exercises = line, True
        elif _is_unclear(text, block, bool(exercise), titles) or (
            has_exercises and ALL_ANSWERS.match(text)
        ):
            yield at, at, Mistake(UNCLEAR)
        elif text.startswith("#"):
            exercise = None
    for index, its_exercise in solutions.items():
        is_last = not any(n > index and x is its_exercise for n, x in solutions.items())
        yield from _check_indentation(lines, index, its_exercise if is_last else None)
    yield from _html_answers(masked, titles)


def _is_answer(block: re.Match[str], titles: AnswerTitles) -> bool:
    pattern = LIKELY_TITLE if block["folded"] else PLAIN_TITLE
    kinds = {*folded(block["kinds"]).split()}
    return bool(kinds & {*WORDS, *titles.answers}) or _reads_as(pattern, block["title"], titles)


def _reads_as(pattern: re.Pattern[str], title: str | None, titles: AnswerTitles) -> bool:
    title = re.sub(r"<[^>]*>|:[\w-]+:|[*_]", "", title or "").strip()
    return bool(pattern.fullmatch(title) or pattern.fullmatch(_in_english(title, titles)))


def _in_english(title: str, titles: AnswerTitles) -> str:
    """An English title that is as surely an answer: "Lösung zu Aufgabe 2" is "Solution"."""
    names = [x for x in titles.answers if titles.beside or x not in WORDS]
    if not names or not re.search(answer := _any_of(names), title := folded(title)):
        return ""
    known = _any_of([*names, *titles.beside])

    def says_no_more(text: str) -> bool:
        others = NUMBER.sub("", re.sub(known, " ", text))
        return bool(re.search(answer, text) and not re.search(r"\w", others))

    if says_no_more(title):
        return "Solution"
    if says_no_more(re.split(r"[:(]|\s[-–—]\s", title)[0]):
        return "Show the solution"
    # With no list of the words that may stand beside it, a few words and a number are a guess.
    is_numbered = re.fullmatch(rf"\W*{answer}(?:\W+[^\W\d]+){{1,3}}\W*\d[\w.]*\W*", title)
    return "Show the solution" if is_numbered and not titles.beside else ""


def _any_of(words: list[str]) -> str:
    """A pattern for whole words."""
    whole = r"(?<![^\W\d]){}(?![^\W\d])"
    forms = [("{}" if _is_unspaced(x[0]) else whole).format(re.escape(x)) for x in words]
    return f"(?:{'|'.join(forms)})"


def _is_unspaced(letter: str) -> bool:
    """Chinese and Japanese have no spaces between words."""
    return "\u2e80" <= letter <= "\u9fff"


def _names_an_answer(title: str, titles: AnswerTitles) -> bool:
    return any(x in folded(title) for x in titles.answers if x not in WORDS)


def _resembles_an_answer(words: str) -> bool:
    return any(
        word in ("sol", "soln", "ans")
        or get_close_matches(word, [x for x in WORDS if x[0] == word[0]], cutoff=0.8)
        for word in re.findall(r"[a-z]+", words.lower())
    )


def _as_solution(block: re.Match[str]) -> Rewrite:
    title = ' "Answer"' if "answer" in block["kinds"].lower() and block["title"] is None else ""
    return Rewrite(f"solution{title}" + " " * (not block["kinds"]))


def _is_unclear(
    text: str, block: re.Match[str] | None, after_exercise: bool, titles: AnswerTitles
) -> bool:
    if not block:
        if BROKEN_OPENER.match(text):
            return _resembles_an_answer(text) or _names_an_answer(text, titles)
        label = OTHER_BLOCK.match(text) or (LABEL.match(text) if after_exercise else None)
        return bool(label and _reads_as(LIKELY_TITLE, "".join(label.groups("")), titles))
    title = (block["title"] or "") if after_exercise and block["kinds"] != "hint" else ""
    is_phrase = " " in title or sum(map(_is_unspaced, title)) > 4
    if not block["folded"] and is_phrase:  # a note may well speak of solutions
        return _resembles_an_answer(block["kinds"]) or _reads_as(LIKELY_TITLE, title, titles)
    return _names_an_answer(title, titles) or _resembles_an_answer(f"{block['kinds']} {title}")


def _check_indentation(
    lines: list[re.Match[str]], index: int, exercise: re.Match[str] | None
) -> Iterator[Found]:
    """Text that Markdown does not see inside its solution would reach the students' handout.

    `exercise` is given if this is its last solution, so that no further question can follow.
    """
    opener, margin = lines[index], len(lines[index]["margin"])
    depths = [len(line["margin"]) - margin for line in lines[index + 1 :]]
    if not depths or depths[0] < 4 or (">" not in opener["margin"] and margin % 4):
        yield opener.start(), opener.start(), Mistake(INDENT)
        return
    after = next((n for n, depth in enumerate(depths) if depth < 4), None)
    if after is None:
        return
    last, line = lines[index + after : index + after + 2]
    indent = line["margin"].rpartition(">")[2].removeprefix(" " * (">" in line["margin"]))
    if len(indent) % 4 or (exercise and len(line["margin"]) > len(exercise["margin"])):
        has_slipped = bool(len(indent) % 4 or not MAY_FOLLOW_AN_ANSWER.match(line["text"]))
    elif STARTS_A_BLOCK.match(line["text"]) or MAY_FOLLOW_AN_ANSWER.match(line["text"]):
        has_slipped = False
    else:
        has_slipped = (
            line.start() == last.end() + 1  # no blank line sets it apart
            or last["text"].rstrip().endswith(":")  # the answer announces it
            or (line["text"].startswith(("$$", "\\[", "\\begin", "```", "~~~")) and not indent)
            or depths[after + 1 : after + 2] >= [4]  # the answer goes on below it
        )
    if has_slipped:
        yield line.start(), line.start(), Mistake(SLIPPED)


def _html_answers(masked: str, titles: AnswerTitles) -> Iterator[Found]:
    for details in DETAILS.finditer(masked):
        (start, end), attributes = details.span("attributes"), details["attributes"]
        if "solution" in re.split(r"""["'\s]""", " ".join(CLASS.findall(attributes))):
            continue
        if _reads_as(LIKELY_TITLE, details["title"], titles):
            yield start, end, Rewrite(' class="solution"' + CLASS.sub("", attributes))
        elif _resembles_an_answer(details["title"]) or _names_an_answer(details["title"], titles):
            yield start, start, Mistake(UNCLEAR)
