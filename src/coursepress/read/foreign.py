"""Warn of the markup of MyST and Quarto, which would be printed as it is written."""

import re
from collections.abc import Iterator

from coursepress import progress
from coursepress.faults import Fault, PlaceOf
from coursepress.read import quoted

START = r"^[ >]*(?:(?:[-*+]|\d+[.)]) +)?"
BOX = 'For a box, write "!!! note" and indent the text under it.'
REFERENCE = "To refer to something, write @ref(label)."
# What each kind looks like, what it is, and what to write instead.
KINDS = [
    (
        START + r"((?:```+|~~~+) *\{(?:python|r|julia|ojs|code-cell|code-block)\b[^}\n]*\})",
        "a code cell of MyST or Quarto",
        'Write "```python" to list code, or embed a cell with @example.',
    ),
    (
        START + r"((?:```+|~~~+) *\{=?[a-zA-Z][\w:-]*\}|:::+ *\{[^}\n]*\})",
        "a block of MyST or Quarto",
        BOX,
    ),
    (r"(?<!\\)(\{[a-z][\w:-]*\})`", "a role of MyST", "Write plain Markdown, $maths$ or @ref."),
    (r"(?<!\\)(\{\{<[^\n]*?>\}\})", "a shortcode of Quarto", "Write Markdown or HTML."),
    (START + r"(#\| *[\w.-]+:.*)", "an option of Quarto", "Remove it."),
    (r"^(\([\w:.-]+\)=) *$", "a label of MyST", "Remove it."),
    (r"\$\$ *(\{#eq-[\w-]+\})", "a label of Quarto", "Write \\label{name} in the formula."),
    (r"(?<![^\s(])(@(?:fig|tbl|sec|eq|thm|lst)-[\w-]+)", "a reference of Quarto", REFERENCE),
]
ANY_KIND = re.compile(r"[`~] *\{|\}`|:::|\{\{<|#\||\)=|\{#eq-|@[a-z]{2,3}-")
COLONS = re.compile(START + r"(:::+ *(\S.*)?)$", re.MULTILINE)
OPTION = re.compile(r"# ?\| *[\w.-]+:.*")


def check_markdown(text: str, place_of: PlaceOf) -> None:
    if not ANY_KIND.search(text):  # this saves 80 ms on a course of 17 examples
        return
    found: dict[int, str] = {}  # one message for each line
    for (start, end), what, advice in _find(quoted.blank_in_markdown(text)):
        message = f'"{text[start:end].strip()}" is {what}, which is not read here. {advice}'
        found.setdefault(text.count("\n", 0, start), message)
    for index, message in sorted(found.items()):
        progress.warn(Fault(*place_of(index), message))


def check_code(source: str, path: str, line: int) -> None:
    """Quarto reads a cell's options from the comments at its top."""
    if option := OPTION.match(source):
        message = (
            f'"{option[0].strip()}" is an option of Quarto, and has no effect. '
            'Give the cell a tag instead, such as "remove-input" or "private".'
        )
        progress.warn(Fault(path, line, message))


def _find(text: str) -> Iterator[tuple[tuple[int, int], str, str]]:
    for pattern, what, advice in KINDS:
        for match in re.finditer(pattern, text, re.MULTILINE):
            yield match.span(1), what, advice
    # "::: name" is also how mkdocstrings is called, but then no bare ":::" closes it.
    opened = []
    for colons in COLONS.finditer(text):
        if colons[2] and colons[2].strip(": "):
            opened.append(colons.span(1))
        elif opened:
            yield opened.pop(), "a block of MyST or Quarto", BOX
