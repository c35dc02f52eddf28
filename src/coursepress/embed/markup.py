"""Find the directives, values and maths in Markdown, and pass over what quotes them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

VALUE = r"@value\((?:\[[^\]\n]*\]|\([^()\n]*\)|[^()\n])*\)"
PARAGRAPH = r"(?:(?!\n[ >]*\n)[\s\S])"  # any character short of a blank line
ENVIRONMENTS = "align|alignat|aligned|equation|eqnarray|gather|multline|cases|array|[pbvBV]?matrix"
TOKENS = re.compile(
    rf"""
    ^[ >]*(?:(?:[-*+]|\d+\.)[ ]+)?(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*\n
        (?:.*\n)*?[ >]*(?P=fence)[`~]*[ ]*$
  | ^(?P<indent>[ >]*)(?P<directive>@[Ee]xample\b.*)(?P<caption>(?:\n(?P=indent)[ ]+\S.*)*)
  | ^[ >]*(?:[-*+]|\d+\.)[ ]+(?P<bulleted>@example[ ])
  | ^(?P<margin>[ >]*)(?P<opener>\?\?\?\+?|!!!)[ ]*
        (?i:solutions?\b|(?:\w+[ ]+)?"solutions?"[ ]*$)(?=.*(?:\n[ >]*$)*\n?(?P<below>[ >]*))
  | (?P<ticks>`+)(?!`){PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)
  | <!--[\s\S]*?-->
  | <(?P<raw>script|style|pre|code)\b[\s\S]*?</(?P=raw)>
  | \]\([^\s()]*\)
  | (?P<value>{VALUE})
  | (?P<unclosed>@value[ ]?\()
  | \$\$(?P<dollars>(?:(?!```)[\s\S])+?)\$\$
  | \\\[(?P<brackets>(?:(?!```)[\s\S])+?)(?<!\\)\\\]
  | (?P<bare>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}[\s\S]*?\\end\{{(?P=name)\}})
  | \\\((?P<parentheses>{PARAGRAPH}+?)\\\)
  | \\[\\$`]
  | \$(?P<dollar>(?:\\.|(?![$`]){PARAGRAPH})+?)(?<!\\)\$(?!\d)
    """,
    re.MULTILINE | re.VERBOSE,
)
MATHS = {"dollars": True, "brackets": True, "bare": True, "parentheses": False, "dollar": False}


class Directive(NamedTuple):
    words: str
    indent: str
    caption: str


class Value(NamedTuple):
    source: str


class Maths(NamedTuple):
    tex: str
    display: bool


class Solution(NamedTuple):
    """The start of a solution's first line, as it should be written."""

    opening: str


class Slip(NamedTuple):
    """Something that Markdown would take for plain text."""

    message: str


def find(text: str) -> Iterator[tuple[int, int, Directive | Value | Maths | Solution | Slip]]:
    """Each piece of markup, with where it starts and ends."""
    position = 0
    while match := TOKENS.search(text, position):
        start, position = match.span()
        if match["directive"]:
            caption = match["caption"].replace(f"\n{match['indent']}", "\n")
            yield start, position, Directive(match["directive"], match["indent"], caption)
        elif match["bulleted"]:
            yield start, position, Slip("put @example on a line of its own, under the item's text")
        elif match["opener"]:
            yield start, position, _solution(match["margin"], match["opener"], match["below"])
        elif match["value"] or match["unclosed"]:
            yield start, position, Value(match[0])
        elif match["dollar"] and is_prose(match["dollar"], text[position : position + 1]):
            position = start + 1
        elif kind := next((kind for kind in MATHS if match[kind]), None):
            tex = match[kind]
            if re.match(r" *>", text[text.rfind("\n", 0, start) + 1 : start]):
                tex = re.sub(r"\n[ >]*", "\n", tex)
            yield start, position, Maths(tex, MATHS[kind] or tex.lstrip().startswith("\\begin{al"))


def _solution(margin: str, opener: str, below: str) -> Solution | Slip:
    """An answer that Markdown does not see inside its block would reach the students' handout."""
    if len(below) < len(margin) + 4 or (">" not in margin and len(margin) % 4):
        return Slip("indent a solution by a multiple of four spaces, and its answer by four more")
    return Solution(f"{margin}{opener} solution")


def is_prose(between: str, after: str) -> bool:
    """Whether two dollar signs belong to prices or shell variables. `$ x + y $` is maths."""
    if between.startswith(")") or between.endswith("("):  # a unit, as in "price ($)"
        return True
    if between == between.strip():
        return False
    if between[-1].isspace() and after.isalnum():
        return True
    has_tex = re.search(r"[\\^_={}]|@value", between)
    return not has_tex and bool(re.search(r"[^\W\d]{2}|^\d|^\s*$|^[,.;]", between))
