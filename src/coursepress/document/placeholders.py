"""Keep nodes out of the way while Markdown and other plugins work on a page.

In the Markdown, a node is a *token*. In the HTML it is a *placeholder*: a pair of comments around
its children, or around the few words that the table of contents should see. So nothing that an
example printed is ever read as markup.
"""

import json
import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote, unquote

from coursepress.document.nodes import Citation, Formula, Node, Number, Reference, Value
from coursepress.faults import Fault

# Characters for private use, which no Markdown extension takes for syntax.
INLINE = re.compile("\ue000(\\d+)\ue001")
BLOCK_START, BLOCK_END = "\ue002", "\ue004"
BLOCK = re.compile(f"(?:<p>)?{BLOCK_START}(\\d+)\ue003(.*?){BLOCK_END}(?:</p>)?", re.DOTALL)
MENTION = re.compile("\ue009([^\ue009]*)\ue009")
CLOSE = "<!--/cp-->"
# These hold the place of words in a formula, so that TeX never reads them.
VALUE_STAND_IN, REFERENCE_STAND_IN = "\ue005", "\ue006"
# Markdown decides what is an indented code block, so a token may turn out to be quoted.
CONTEXT = re.compile(
    f"(?P<code><code\\b.*?</code>)|(?P<tag><[^<>\ue000]*\ue000[^<>]*>)|{INLINE.pattern}", re.DOTALL
)

type Inline = Value | Formula | Reference | Citation | Number


class Placeholders:
    """The nodes of one page, by number. `report` hears of each fault that is not quoted as code."""

    def __init__(self, report: Callable[[Fault], None]) -> None:
        self.nodes: list[Node] = []
        self._report = report
        self._inline: list[tuple[str, Inline, Fault | None]] = []
        self._blocks: list[tuple[str, str]] = []

    def opening(self, node: Node) -> str:
        self.nodes.append(node)
        return f"<!--cp:{len(self.nodes) - 1}-->"

    def inline(self, source: str, node: Inline, fault: Fault | None = None) -> str:
        """A token for what the author wrote as `source`."""
        self._inline.append((source, node, fault))
        return f"\ue000{len(self._inline) - 1}\ue001"

    def block(self, before: str, markdown: str = "", after: str = "") -> str:
        """A token for a paragraph of its own: one line of Markdown between two pieces of HTML."""
        self._blocks.append((before, after))
        return f"{BLOCK_START}{len(self._blocks) - 1}\ue003 {markdown} {BLOCK_END}"

    def for_anchor(self, heading: str) -> str:
        """A heading without its values, so that its anchor outlives a new result."""

        def words(token: re.Match[str]) -> str:
            source, node, _ = self._inline[int(token[1])]
            return "" if "@value" in source else node.text

        return INLINE.sub(words, heading)

    def replace_tokens(self, html: str) -> str:
        html = CONTEXT.sub(self._replace_inline, html)
        return BLOCK.sub(lambda token: token[2].strip().join(self._blocks[int(token[1])]), html)

    def _replace_inline(self, match: re.Match[str]) -> str:
        def replace(token: re.Match[str]) -> str:
            source, node, fault = self._inline[int(token[1])]
            if match["code"]:
                return escape(source)
            if fault:
                self._report(fault)
            if match["tag"]:
                return escape(_words(node))
            return self.opening(node) + escape(_words(node), quote=False) + CLOSE

        return INLINE.sub(replace, match[0])


def _words(node: Inline) -> str:
    """What a title or an attribute gets. A reference has no text yet, so it leaves a *mention*."""
    if isinstance(node, Reference):
        return f"\ue009{quote(json.dumps([node.label, node.is_bare, *node.place]))}\ue009"
    text = node.text
    for reference in node.references if isinstance(node, Formula) else ():
        text = text.replace(REFERENCE_STAND_IN, _words(reference), 1)
    return text


def fill_mentions(text: str, words: Callable[[Reference], str]) -> str:
    def fill(mention: re.Match[str]) -> str:
        label, is_bare, path, line = json.loads(unquote(mention[1]))
        return words(Reference(label, (path, line), is_bare))

    return MENTION.sub(fill, text)
