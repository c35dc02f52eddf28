"""Find the publisher's markup in Markdown, but not in its code or comments."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass

from coursepress.faults import MarkupError
from coursepress.read.answers import Mistake, Rewrite, find_answers
from coursepress.read.cells import Cell
from coursepress.read.course import Example, cell_named, example_named
from coursepress.read.quizzes import find_quizzes
from coursepress.read.spans import edited
from coursepress.read.words import ENGLISH, AnswerTitles

VALUE = r"@value\((?:\[[^\]\n]*\]|\([^()\n]*\)|[^()\n])*\)"
REFERENCE = r"@ref\([^()\n]*\)|\(\\ref\{[^{}\n]*\}\)|\\(?:eq)?ref\{[^{}\n]*\}"
LABEL = r"\{:? *\#(?P<label>[\w:.-]+) *\}"
NUMBERED = ("exercise", "theorem", "lemma", "definition", "example")  # kinds of admonition
LABELLED = re.compile(
    rf"""(?m)(?:!!!|\?\?\?\+?) *(?P<kinds>\w[\w -]*?)(?: +".*(?P<quote>"))? *{LABEL} *$"""
)
PARAGRAPH = r"(?:(?!\n[ >]*\n)[\s\S])"  # any character short of a blank line
CITED = re.compile(r"@(?<![\w\\/]@)(?P<key>\w+(?:(?:[-:.#%&+?/]+|'(?!s\b))\w+)*)")
BRACKETS = re.compile(rf"\[(?=[^\]@]*+@)(?:(?![\[\]]){PARAGRAPH})+\](?!\(|\[(?!-?@))")
PUNCTUATION, SHOWN_AS = re.compile(r"[\[\]]|;(?=-?@)"), {"[": "(", "]": ")", ";": "; "}
ENVIRONMENTS = "align|alignat|aligned|equation|eqnarray|gather|multline|cases|array|[pbvBV]?matrix"
TOKENS = re.compile(
    rf"""
    (?:^|(?=[`<\]@$\\(]))(?:  # where any of them can start
    ^[ >]*(?:(?:[-*+]|\d+\.)[ ]+)?(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*\n
        (?:.*\n)*?[ >]*(?P=fence)[`~]*[ ]*$
  | ^(?P<indent>[ >]*)(?P<directive>@(?:[Ee]xample\b|task[ ]+(?:\S+[ ]*$|.*\#)).*)
        (?P<caption>(?:\n(?P=indent)[ ]+\S.*)*)
  | ^[ >]*(?:[-*+]|\d+\.)[ ]+(?P<bulleted>@(?:example|task)[ ])
  | (?P<ticks>`+)(?!`){PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)
  | <!--[\s\S]*?-->
  | <(?P<raw>script|style|pre|code)\b[\s\S]*?</(?P=raw)>
  | \]\([^\s()]*\)
  | (?P<value>{VALUE})
  | (?P<reference>{REFERENCE})
  | (?P<unclosed>@value[ ]?\()
  | \$\$(?P<dollars>(?:(?!```)[\s\S])+?)\$\$
  | \\\[(?P<brackets>(?:(?!```)[\s\S])+?)(?<!\\)\\\]
  | (?P<bare>\\begin\{{(?P<name>(?:{ENVIRONMENTS})\*?)\}}[\s\S]*?\\end\{{(?P=name)\}})
  | \\\((?P<parentheses>{PARAGRAPH}+?)\\\)
  | \\[\\$`]
  | \$(?P<dollar>(?:\\.|(?![$`]){PARAGRAPH})+?)(?<!\\)\$(?!\d)
    )""",
    re.MULTILINE | re.VERBOSE,
)
TOKEN_START = re.compile(r"[ >]*(?:@example|@task|<!--|[^\n<]{0,6})")  # enough to tell its kind
LINK_TARGET_START = re.compile(r"\]\(")  # which tells a link's brackets from a citation's
MATHS = {"dollars": True, "brackets": True, "bare": True, "parentheses": False, "dollar": False}
# To Jupyter, any two dollar signs hold maths, such as `$ Ax $`. Prices and sentences are spared.
PADDED_MATHS = re.compile(
    r"(?<!\d )(?<!\d)\$(?![),.;]| ?\d[^$]*[^\W\d]{3}|[^$]*[^\W\d]{3} +[^\W\d]{3}|\s*\$)"
    r"[^$]*[^$(]\$(?!\w)"
)
DIRECTIVE = re.compile(
    r"@(?:example|task)\s+(?P<name>[^#]+?)(?:#(?P<cell>\S+))?(?:\s+(?P<part>code|output))?"
)
USAGE = "write @example NAME or @example NAME#CELL, and then nothing, code or output"
DIAGRAM = re.compile(r"(?P<indent>[ >]*)[`~]+ *mermaid\b.*\n(?P<source>(?:.*\n)*).*")
DEEPEST = 40  # blocks inside blocks
TOO_DEEP = f"this is nested too deeply. The limit is {DEEPEST} levels."
NESTED = re.compile(rf"^(?: {{4}}| *>| *(?:[-*+]|\d+\.) ){{{DEEPEST + 1}}}", re.MULTILINE)


@dataclass(frozen=True)
class Directive:
    """An `@example` or `@task` line, and the caption under it."""

    words: str
    indent: str
    caption: str

    @property
    def is_task(self) -> bool:
        return self.words.startswith("@task")

    def cells(self, examples: Mapping[str, Example]) -> tuple[Example, list[Cell], str | None]:
        """The example, the cells and the part of them that it names."""
        form = DIRECTIVE.fullmatch(self.words.strip())
        if not form or (self.is_task and (form["part"] or not form["cell"])):
            usage = "write @task NAME#CELL" if self.is_task else USAGE
            raise MarkupError(f'cannot read "{self.words.strip()}": {usage}')
        example, part = example_named(examples, form["name"]), form["part"]
        if example.fault or not form["cell"]:
            public = [cell for cell in example.cells if "private" not in cell.tags]
            return example, [cell for cell in public if cell.is_code or not part], part
        cell = example.cells[cell_named(example, form["cell"])]
        if "private" in cell.tags:
            raise MarkupError(f"the cell at {example.path}:{cell.line} is tagged private.")
        return example, [cell], part


class Quote:
    """A `@value(...)`, which quotes a variable of an example."""


@dataclass(frozen=True)
class Maths:
    """TeX, without its delimiters."""

    tex: str
    display: bool


@dataclass(frozen=True)
class Ref:
    """A `@ref(...)`, or one of LaTeX's commands for the same."""

    label: str
    is_bare: bool


@dataclass(frozen=True)
class Cite:
    """A key that is cited, or a citation's punctuation. The words between those stay Markdown."""

    form: str  # how it reads, with fields for the work's names and year
    key: str = ""


@dataclass(frozen=True)
class Diagram:
    """A fence of Mermaid."""

    source: str
    indent: str


type InLine = Quote | Maths | Ref | Cite
type Markup = Directive | Diagram | InLine | Rewrite | Mistake
type Found = tuple[int, int, Markup]  # with where it starts and ends


def reference(source: str) -> Ref:
    label = re.split(r"[({]", source[1:], maxsplit=1)[1].rstrip(")}").strip()
    return Ref(unicodedata.normalize("NFC", label), source.startswith("\\ref"))


def find(
    text: str,
    answer_titles: AnswerTitles = ENGLISH,
    keys: Container[str] | None = None,  # those of the bibliography, if there is one
    in_cell: bool = False,
) -> list[Found]:
    """Each piece of markup, in the order of the text."""
    tokens = list(_tokens(text, in_cell))
    found = [(*token.span(), markup) for token in tokens if (markup := _markup(token))]
    masked = _masked(text, tokens, keep=TOKEN_START)
    if nested := NESTED.search(masked):  # in place of the rest, which Markdown could not read
        found = [x for x in found if x[1] <= nested.start()]
        return [*found, (nested.start(), len(text), Mistake(TOO_DEEP))]
    found += [*find_answers(masked, answer_titles), *_labels(masked), *find_quizzes(masked)]
    if keys is not None:
        found += _citations(_masked(text, tokens, keep=LINK_TARGET_START), keys)
    return sorted(found, key=lambda x: x[:2])


def _masked(text: str, tokens: list[re.Match[str]], keep: re.Pattern[str]) -> str:
    """The text with tildes over each token, but for a start that matches `keep`."""

    def mask(token: str) -> str:
        start = keep.match(token)
        return (start[0] if start else "").ljust(len(token), "~")

    return edited(text, ((*token.span(), mask(token[0])) for token in tokens))


def _labels(masked: str) -> Iterator[Found]:
    """Move the label of each admonition into its title, since nothing may follow that."""
    for block in LABELLED.finditer(masked):
        start = block.start("quote") if block["quote"] else block.end("kinds")
        if not {*block["kinds"].lower().split()} & {*NUMBERED}:
            yield start, start, Mistake(f"only these have a label: {', '.join(NUMBERED)}")
        yield start, block.end(), Rewrite(' "' * (not block["quote"]) + f'{{#{block["label"]}}}"')


def _citations(text: str, keys: Container[str]) -> Iterator[Found]:
    """As Pandoc reads them. Outside brackets, a word after an @ counts only if it is a key."""
    spans = [x.span() for x in BRACKETS.finditer(text) if CITED.search(x[0])]
    for span in spans:
        yield from ((*x.span(), Cite(SHOWN_AS[x[0]])) for x in PUNCTUATION.finditer(text, *span))
    for cited in CITED.finditer(text):
        start, key = cited.start(), cited["key"]
        is_inside = any(first < start < last for first, last in spans)
        form = "{year}" if is_inside else "({year})"
        if is_inside and text[start - 1] == "-":
            yield start - 1, cited.end(), Cite(form, key)
        elif is_inside or key in keys:
            yield start, cited.end(), Cite("{names} " + form, key)


def _tokens(text: str, in_cell: bool) -> Iterator[re.Match[str]]:
    position = 0
    while match := TOKENS.search(text, position):
        position = match.end()
        is_text = match["dollar"] and is_prose(match["dollar"], text[position : position + 1])
        if is_text and in_cell:
            is_text = not PADDED_MATHS.match(text, match.start())
        if is_text:
            position = match.start() + 1
        else:
            yield match


def _markup(match: re.Match[str]) -> Markup | None:
    """What a token is, or None for code, a comment or other text that is passed over."""
    if match["directive"]:
        caption = match["caption"].replace(f"\n{match['indent']}", "\n")
        return Directive(match["directive"], match["indent"], caption)
    if match["fence"] and (fence := DIAGRAM.fullmatch(match[0])):
        source = re.sub(f"(?m)^[ >]{{0,{len(fence['indent'])}}}", "", fence["source"])
        return Diagram(source, fence["indent"])
    if match["bulleted"]:
        return Mistake(f"put {match['bulleted']}on a line of its own, under the item's text")
    if match["reference"]:
        return reference(match[0])
    if match["value"] or match["unclosed"]:
        return Quote()
    if kind := next((kind for kind in MATHS if match[kind]), None):
        tex, text, start = match[kind], match.string, match.start()
        if not MATHS[kind] and re.fullmatch(REFERENCE, tex.strip()):
            return reference(tex.strip())
        if re.match(r" *>", text[text.rfind("\n", 0, start) + 1 : start]):
            tex = re.sub(r"\n[ >]*", "\n", tex)
        return Maths(tex, MATHS[kind] or tex.lstrip().startswith("\\begin{al"))
    return None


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
