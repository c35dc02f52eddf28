"""The Python-Markdown extension. It knows nothing of MkDocs."""

import re
from collections.abc import Callable
from functools import partial
from html import unescape
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from markdown import Extension, Markdown
from markdown.blockprocessors import BlockProcessor
from markdown.extensions import toc
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from coursepress.document import quizzes
from coursepress.document.numbers import NumberMarker
from coursepress.document.placeholders import BLOCK_START, INLINE, Placeholders
from coursepress.document.reader import PageReader


class Embedding(Extension):
    """Lets `reader` work on the page that is being converted. Set it anew for each page."""

    reader: PageReader | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        md.ESCAPED_CHARS.append("$")
        if reader := self.reader:
            # If the course lists Arithmatex too, it would take the remaining prices for maths.
            md.inlinePatterns.deregister("arithmatex-inline", strict=False)
            # After white space is normalised, and before fences and raw HTML are set aside.
            md.preprocessors.register(Processor(reader.expand), "coursepress", 29)
            # Inside lists and admonitions, but ahead of indented code.
            md.parser.blockprocessors.register(BlockToken(md.parser), "coursepress", 85)
            # Before the text in blocks is parsed.
            refuse_unread = partial(quizzes.refuse_unread, reader.page)
            md.treeprocessors.register(Processor(refuse_unread), "coursepress-unread-quizzes", 28)
            md.treeprocessors.register(Processor(quizzes.mark), "coursepress-quizzes", 27)
            numbers = NumberMarker(reader.placeholders, reader.page.words)
            md.treeprocessors.register(Processor(numbers.mark), "coursepress-numbers", 26)
            name_headings = partial(_name_headings, md, reader.placeholders)
            md.treeprocessors.register(Processor(name_headings), "coursepress", 6)
            md.postprocessors.register(
                Processor(reader.placeholders.replace_tokens), "coursepress", -10
            )


class Processor(Preprocessor, Treeprocessor, Postprocessor):
    """A function as a processor, since Markdown wants an object that has `run`."""

    def __init__(self, run: Callable[[Any], Any]) -> None:
        self._run = run

    def run(self, content: Any) -> Any:
        return self._run(content)


class BlockToken(BlockProcessor):
    """Makes a paragraph of each block token, however deeply it is indented."""

    def test(self, parent: Element, block: str) -> bool:
        return block.lstrip().startswith(BLOCK_START)

    def run(self, parent: Element, blocks: list[str]) -> None:
        SubElement(parent, "p").text = blocks.pop(0).strip()


def _name_headings(md: Markdown, placeholders: Placeholders, root: Element) -> None:
    """Give an anchor to each heading that holds a token, before the table of contents does."""
    contents = next((x for x in md.treeprocessors if type(x) is toc.TocTreeprocessor), None)
    if not contents:
        return
    used = {element.get("id", "") for element in root.iter()}
    for heading in root.iter():
        if re.fullmatch("h[1-6]", str(heading.tag)) and not heading.get("id"):
            text = "".join(heading.itertext())
            if INLINE.search(text):
                bare = Element("p")
                bare.text = placeholders.for_anchor(text)
                name = unescape(toc.strip_tags(toc.render_inner_html(bare, md)))
                heading.set("id", toc.unique(contents.slugify(name, contents.sep), used))
