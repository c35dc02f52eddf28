"""Change several parts of a text at once."""

from collections.abc import Iterable

type Edit = tuple[int, int, str]  # where a span starts and ends, and what takes its place


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits come in the order of the text, and count positions in it as it was."""
    parts, position = [], 0
    for start, end, new in edits:
        parts += [text[position:start], new]
        position = end
    return "".join(parts) + text[position:]
