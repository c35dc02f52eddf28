"""Turn the HTML that Markdown gave, with its placeholders, into nodes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coursepress.document import nodes, quizzes
from coursepress.document.displays import Display
from coursepress.document.nodes import Node

START = re.compile(
    r"""<(?:!--cp:(?P<placeholder>\d+)-->|!--.*?-->
      | (?P<tag>\w++)[^<>]*?\sclass=["'](?:[^"'<>]*\s)?
        (?P<kind>solution|exercise|cp-quiz|cp-choice|cp-reason)["'\s][^<>]*>
      | (?P<footnote>li)\sid="fn[^<>]*>
      | (?P<figure>figure)\b[^<>]*>
    )""",
    re.DOTALL | re.VERBOSE,
)
KINDS = {"solution": nodes.Solution, "exercise": nodes.Exercise, "li": nodes.Footnote}
CAPTION = re.compile(
    r"<figcaption\b[^<>]*>\s*(?:<p>)?(?P<numbered><!--cp:|(?:<[^<>]+>)?Fig\w*\.? \d)?"
)
PLACEHOLDER_EDGE = re.compile(r"<!--(?:cp:\d+|(/)cp)-->")
BEFORE_FORMULA, AFTER_FORMULA = '(“"', re.compile(r'[-.,;:!?)”"]*')
WITHOUT_END = ("img", "hr", "br", "input")


class TreeBuilder:
    """Builds one page. Items in answers count in the `series` "S", so editions number alike."""

    def __init__(self, placeholders: Sequence[Node]) -> None:
        self._placeholders = placeholders
        self._counts: Counter[str] = Counter()

    def build(self, html: str, series: str = "") -> list[Node]:
        return [node for node in self._nodes(html, series) if node]

    def _nodes(self, html: str, series: str) -> Iterator[Node]:
        done = position = 0
        while start := START.search(html, position):
            position = start.end()
            if not start.lastgroup:  # a comment
                continue
            before = html[done : start.start()]
            inside_end, position = _end(html, start)
            inside, closing = html[start.end() : inside_end], html[inside_end:position]
            node = self._node(start, inside, closing, series)
            if isinstance(node, nodes.Formula) and not node.display:
                after, words = AFTER_FORMULA.match(html, position), before.rstrip(BEFORE_FORMULA)
                assert after
                node = replace(node, before=before[len(words) :], after=after[0])
                before, position = words, after.end()
            yield from (before, node)
            done = position
        yield html[done:]

    def _node(self, start: re.Match[str], inside: str, closing: str, series: str) -> Node:
        node: Node
        if start["figure"]:
            return self._figure(start[0], inside, closing, series)
        if (start["kind"] or "").startswith("cp-"):
            node = quizzes.node(start["kind"], start[0], closing)
        elif not start["placeholder"]:
            node = KINDS[start["kind"] or start["footnote"]](start[0], closing)
        elif int(start["placeholder"]) < len(self._placeholders):
            node = self._placeholders[int(start["placeholder"])]
        else:
            return start[0] + inside + closing
        if isinstance(node, Display):  # its HTML has no placeholders
            displayed = TreeBuilder([])
            displayed._counts = self._counts
            return replace(node, children=displayed.build(node.html, series))
        if isinstance(node, nodes.Number):
            number = self._next(series + node.kind)
            node = replace(node, text=node.text or series + number)
        elif isinstance(node, nodes.Footnote):
            node = replace(node, number=self._next("footnote"))
        if isinstance(node, nodes.Parent):
            is_answer = isinstance(node, nodes.Solution | nodes.Reason) or (
                isinstance(node, nodes.EmbeddedCell) and node.is_answer
            )
            node = replace(node, children=self.build(inside, "S" if is_answer else series))
        return node

    def _figure(self, opening: str, inside: str, closing: str, series: str) -> Node:
        """A `<figure>` that an author or a library wrote gets a number, unless it has one."""
        caption = CAPTION.search(inside)
        if not caption or caption["numbered"]:
            return nodes.Element(opening, closing, children=self.build(inside, series))
        labels = tuple(re.findall(r"""\sid=["']([^"']+)""", opening))
        number = nodes.Number(
            "figure", "".join(labels), labels, series + self._next(f"{series}figure")
        )
        before, after = (
            self.build(x, series) for x in (inside[: caption.end()], inside[caption.end() :])
        )
        return nodes.Element(opening, closing, children=[*before, number, *after])

    def _next(self, kind: str) -> str:
        self._counts[kind] += 1
        return str(self._counts[kind])


def _end(html: str, start: re.Match[str]) -> tuple[int, int]:
    """Where the end tag of an element or placeholder stands. Without one, it takes all the rest."""
    tag = start["tag"] or start["footnote"] or start["figure"]
    if tag in WITHOUT_END:
        return start.end(), start.end()
    edges = re.compile(rf"(?s)<!--.*?-->|<(/?){tag}\b[^<>]*>") if tag else PLACEHOLDER_EDGE
    depth = 1
    for edge in edges.finditer(html, start.end()):
        if edge[1] is not None or not tag:
            depth += -1 if edge[1] else 1
        if not depth:
            return edge.span()
    return len(html), len(html)
