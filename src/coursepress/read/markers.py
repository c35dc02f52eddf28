"""Read the comments that start a script's cells, as VS Code, Spyder and Jupytext write them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

PERCENT = re.compile(r"""\s*\#\s*%%+(?P<options>(?:(?:[\s\w\[]|\{\s*["']).*)?)""")
IPYTHON = re.compile(
    r"\s*#\s*(?:In ?\[[\d *]*\]:?|<(?:code|(?P<kind>markdown|raw))cell>)(?P<rest>.*)"
)
# Jupytext's "light" format, which has these markers or an editor's folding marks.
LIGHT = re.compile(r"#\s*(?:(?:\+|region|\{\{\{)(?P<options>\s.*)?|-|endregion|\}\}\})")
# A cell magic that was made a comment looks like a marker with its name attached.
ATTACHED = re.compile(r"\s*#(?P<space>\s*)%%(?P<word>\w+)")
MAGICS = {
    *("bash", "capture", "cython", "debug", "file", "html", "javascript", "js", "latex"),
    *("markdown", "perl", "prun", "pypy", "python", "python3", "ruby", "script", "sh", "sql"),
    *("svg", "sx", "system", "time", "timeit", "writefile"),
}
STRING = r"""(?:"(?:\\.|[^"\\])*"|'[^']*')"""
KEY = r"""(?:(?<![\w.-]){0}\s*=|["']{0}["']\s*:)\s*"""
TAGS = re.compile(KEY.format("tags") + rf"(?:[\[(](?:{STRING}|[^\])])*|{STRING}|\S+)")
NAME = re.compile(KEY.format("(?:title|name)") + f"({STRING})")
KIND_IN_BRACKETS = r"\[(markdown|md|raw)\]"
KIND = re.compile(rf"{KIND_IN_BRACKETS}|{KEY.format('cell_type')}.(markdown|raw)|{STRING}")
TITLE = re.compile(r".*?(?=[\w.@/-]+\s*=|\{|$)")
MEANINGFUL = re.compile(
    r"private|solution|check|raises-exception|(?:remove|hide)-(?:cell|input|output)"
)


@dataclass(frozen=True)
class Marker:
    """What the start of a cell says about it."""

    kind: str = "code"  # or "markdown" or "raw"
    names: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()


def find(lines: Sequence[str]) -> dict[int, Marker]:
    """The lines that look like markers, by their index."""
    is_light = any(LIGHT.fullmatch(x.rstrip()) and TAGS.search(x) for x in lines if x[:1] == "#")
    found: dict[int, Marker] = {}
    for index, line in enumerate(map(str.rstrip, lines)):
        if match := PERCENT.fullmatch(line) or (is_light and LIGHT.fullmatch(line)):
            if not _is_magic(line, opens_cell=index - 1 in found):
                found[index] = _marker(match["options"] or "")
        elif (match := IPYTHON.fullmatch(line)) and (not match["rest"] or TAGS.search(line)):
            found[index] = _marker((f"[{match['kind']}]" if match["kind"] else "") + match["rest"])
    return found


def _is_magic(line: str, opens_cell: bool) -> bool:
    attached = ATTACHED.match(line)
    if not attached or TAGS.search(line):
        return False
    return attached["word"].lower() in MAGICS or (opens_cell and bool(attached["space"]))


def _marker(options: str) -> Marker:
    title = TITLE.match(options)
    assert title
    kinds = [x[1] or x[2] for x in KIND.finditer(options) if x.lastindex]
    kinds += re.findall(KIND_IN_BRACKETS, title[0])  # even between two apostrophes
    kind = "code" if not kinds else "raw" if kinds[0] == "raw" else "markdown"
    titles = [re.sub(KIND_IN_BRACKETS, " ", title[0]), *map(_text, NAME.findall(options))]
    lists = [re.split("[=:]", x, maxsplit=1)[1] for x in TAGS.findall(options)]
    words = [_text(x) for text in lists for x in re.findall(rf"{STRING}|[^\s,\"'\[(}}]+", text)]
    tags = tags_from(words)
    return Marker(kind, names_from(titles, [x for x in tags if not MEANINGFUL.fullmatch(x)]), tags)


def _text(word: str) -> str:
    """A word of a marker without its quotes."""
    with suppress(ValueError):
        if word.startswith('"'):
            return str(json.loads(word))
    return word.strip("\"'")


def tags_from(words: Iterable[str]) -> tuple[str, ...]:
    """Tags, with one spelling for each that has a meaning. Jupytext writes `remove_cell`."""
    tags = [tag.strip() for word in words for tag in word.split(",") if tag.strip()]
    usual = {tag: tag.lower().replace("_", "-") for tag in tags}
    return tuple(dict.fromkeys(x if MEANINGFUL.fullmatch(x) else tag for tag, x in usual.items()))


def names_from(titles: Iterable[str], tags: Iterable[str]) -> tuple[str, ...]:
    """The first word of each title, and then the tags."""
    names = [*(word for title in titles for word in title.split()[:1]), *tags]
    return tuple(dict.fromkeys(unicodedata.normalize("NFC", name) for name in names))
