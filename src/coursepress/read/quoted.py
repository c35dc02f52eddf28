"""Blank out the code in Markdown or HTML, so that a search finds only real markup."""

import re

VERBATIM = r"<!--[\s\S]*?-->|<(?P<raw>script|style|pre|code|textarea)\b[\s\S]*?</(?P=raw)>"
IN_HTML = re.compile(VERBATIM, re.IGNORECASE)
IN_MARKDOWN = re.compile(
    rf"""
    ^[ >]*(?:(?:[-*+]|\d+[.)])[ ]+)?(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}}).*
        (?P<body>\n(?:.*\n)*?[ >]*(?P=fence)[`~]*[ ]*$|[\s\S]*)
  | \\[\\`]
  | (?P<ticks>`+)(?!`)(?P<span>(?:(?!\n[ >]*\n)[\s\S])+?)(?<!`)(?P=ticks)(?!`)
  | {VERBATIM}
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
# What is indented under one of these lies inside it, and is not code.
CONTAINER = re.compile(r" *(?:[-*+:] |\d+[.)] |!!!|\?\?\?|===|\[\^|<|@\w)")


def blank_in_html(html: str) -> str:
    """The text with spaces in place of its code and comments, so that nothing in it moves."""
    return IN_HTML.sub(lambda match: _blank(match[0]), html)


def blank_in_markdown(markdown: str) -> str:
    """As `blank_in_html`. A fence keeps its first line, and code in a line its backticks."""

    def blank(match: re.Match[str]) -> str:
        start, end = match.span("body" if match["fence"] else "span" if match["ticks"] else 0)
        before, after = markdown[match.start() : start], markdown[end : match.end()]
        return before + _blank(markdown[start:end]) + after

    lines = IN_MARKDOWN.sub(blank, markdown).split("\n")
    code_from = [4]  # the indentation that makes code, in each container that is open
    may_be_code = True  # code cannot interrupt a paragraph
    for index, line in enumerate(lines):
        if not line.strip():
            may_be_code = True
            continue
        indent = len(line) - len(line.lstrip(" "))
        while len(code_from) > 1 and indent <= code_from[-1] - 8:
            code_from.pop()
        if may_be_code and indent >= code_from[-1]:
            lines[index] = _blank(line)
            continue
        may_be_code = False
        if CONTAINER.match(line):
            code_from.append(indent + 8)
    return "\n".join(lines)


def _blank(text: str) -> str:
    return "\n".join(" " * len(line) for line in text.split("\n"))
