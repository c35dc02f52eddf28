"""Keep embedded HTML out of the way until Markdown and the search index are done with a page.

A *token* stands in the Markdown. Once that is converted, it becomes a *slot*: a pair of comments
around the few words that headings and search should see. Slots are filled last, in a single pass,
so that nothing which an example printed is ever read as markup.
"""

import re
from collections.abc import Callable
from html import escape
from typing import NamedTuple

# Characters for private use, which no Markdown extension takes for syntax.
INLINE = re.compile("\ue000(\\d+)\ue001")
BLOCK_START, BLOCK_END = "\ue002", "\ue004"
BLOCK = re.compile(f"(?:<p>)?{BLOCK_START}(\\d+)\ue003(.*?){BLOCK_END}(?:</p>)?", re.DOTALL)
SLOT = re.compile(r"<!--cp:(\d+)-->(.*?)<!--/cp-->", re.DOTALL)
GLUED = re.compile(
    r"(?P<before>[(“\"]*)<!--cp:(?P<number>\d+)-->[^<]*<!--/cp-->(?P<after>[-.,;:!?)”\"]*)"
)
# Markdown decides what is an indented code block, so a token may turn out to be quoted.
CONTEXT = re.compile(
    f"(?P<code><code\\b.*?</code>)|(?P<tag><[^<>\ue000]*\ue000[^<>]*>)|{INLINE.pattern}", re.DOTALL
)


class Inline(NamedTuple):
    source: str  # as the author wrote it
    text: str
    html: str = ""  # if it is more than the text
    on_use: Callable[[], None] = lambda: None


class Slots:
    def __init__(self) -> None:
        self._inline: list[Inline] = []
        self._blocks: list[Callable[[str], str]] = []
        self._late: list[str | Callable[[], str]] = []

    def inline(self, item: Inline) -> str:
        self._inline.append(item)
        return f"\ue000{len(self._inline) - 1}\ue001"

    def block(self, render: Callable[[str], str], caption: str = "") -> str:
        """A token for a paragraph of its own. `render` gets the caption as HTML."""
        self._blocks.append(render)
        return f"{BLOCK_START}{len(self._blocks) - 1}\ue003 {caption} {BLOCK_END}"

    def late(self, html: str | Callable[[], str], text: str = "") -> str:
        self._late.append(html)
        return f"<!--cp:{len(self._late) - 1}-->{escape(text, quote=False)}<!--/cp-->"

    def for_anchor(self, heading: str) -> str:
        """A heading without its values, so that its anchor outlives a new result."""

        def words(token: re.Match[str]) -> str:
            item = self._inline[int(token[1])]
            return item.text if item.html and "@value" not in item.source else ""

        return INLINE.sub(words, heading)

    def resolve(self, html: str) -> str:
        """Turn tokens into slots."""
        if "\ue000" in html:
            html = CONTEXT.sub(self._resolve_inline, html)
        return BLOCK.sub(lambda token: self._blocks[int(token[1])](token[2].strip()), html)

    def _resolve_inline(self, match: re.Match[str]) -> str:
        def replace(token: re.Match[str]) -> str:
            item = self._inline[int(token[1])]
            if match["code"]:
                return escape(item.source)
            item.on_use()
            if match["tag"]:
                return escape(item.text)
            return self.late(item.html or escape(item.text), item.text)

        return INLINE.sub(replace, match[0])

    def fill(self, html: str) -> str:
        def content(slot: re.Match[str]) -> str:
            late = self._late[int(slot[1])]
            return late if isinstance(late, str) else late()

        return SLOT.sub(content, GLUED.sub(self._glue, html))

    def _glue(self, match: re.Match[str]) -> str:
        """Keep a formula on one line with its punctuation. A browser would break between them."""
        late = self._late[int(match["number"])]
        is_formula = isinstance(late, str) and late.startswith("<math")
        touched = match["before"] or match["after"]
        return f'<span class="cp-glued">{match[0]}</span>' if is_formula and touched else match[0]
