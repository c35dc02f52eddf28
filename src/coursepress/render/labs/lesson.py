"""A lesson as plain HTML for a notebook, with a mark where each code cell goes."""

import re
from collections.abc import Iterator, Sequence
from html import escape

from coursepress.document import nodes
from coursepress.document.nodes import CodeCell, EmbeddedCell, Node, Page, walk
from coursepress.render import links, quizzes
from coursepress.render.html import HtmlRenderer
from coursepress.render.labs import tex
from coursepress.render.labs.steps import Step
from coursepress.render.listings import Listings

SETUP = -1  # in place of a step's index


def embedded(page: Page, example: str) -> list[EmbeddedCell]:
    """The places at which a page shows an example's code cells."""
    cells = page.find_all(EmbeddedCell)
    return [x for x in cells if x.example == example and x.cell.is_code and x.children]


def shows_code(node: EmbeddedCell) -> bool:
    return any(
        isinstance(x, nodes.Task) or (isinstance(x, CodeCell) and x.shows_code and not x.folds_code)
        for x in walk(node.children)
    )


class LabRenderer(HtmlRenderer):
    """Renders a page around the steps of one example, which keep their order.

    A cell of another example, or one that the page shows out of its order, is only quoted.
    """

    def __init__(self, page: Page, listings: Listings, example: str, steps: list[Step]) -> None:
        super().__init__(page, listings)
        self._example, self._steps = example, steps
        self._index = {step.cell.line: index for index, step in enumerate(steps)}
        places = [x for x in embedded(page, example) if x.cell.line in self._index]
        self._live = set(map(id, _in_order(places)))
        self._placed = 0  # how many steps have their marks
        self._last_line = 0  # of the last cell, unless that was only quoted
        self._source = ""  # of the cell that is being quoted

    def lesson(self, introduction: str) -> str:
        html = self.body() + self._marks(len(self._steps))
        if not re.match(r"\s*<h1\b", html):
            html = html if "<h1" in html else f"<h1>{escape(self.page.title)}</h1>{html}"
        return links.under_title(html, introduction + _mark(SETUP))

    def node(self, node: Node) -> str:
        match node:
            case nodes.Formula():
                kind = "cp-equation" if node.display else "cp-tex"
                formula = f"<{kind}>{escape(tex.for_notebook(node))}</{kind}>"
                return node.before + formula + node.after
            case nodes.Quiz():
                return quizzes.static(node, self.render, self.page.words)
            case nodes.Footnote():
                number = f"<sup>{node.number}</sup> "
                text = re.sub(r"^\s*(<p>)?", rf"\1{number}", self.render(node.children), count=1)
                return f"<div>{text}</div>"
            case EmbeddedCell() if node.cell.is_code:
                return self._embedded(node)
            case nodes.Task():
                return f"<p>{self.render(node.children)}</p>{self._code()}"
            case CodeCell():
                return self._code() * node.shows_code + self.render(node.children)
            case nodes.Printed():
                return f"<pre>{escape(node.text)}</pre>"
        return super().node(node)

    def figure(self, figure: nodes.Figure) -> str:
        return f"<p>{self.image(figure)}</p>{self._caption(figure)}"

    def _embedded(self, node: EmbeddedCell) -> str:
        is_repeat = (node.example, node.cell.line) == (self._example, self._last_line)
        if id(node) not in self._live and not is_repeat:
            self._source, self._last_line = node.cell.source, 0
            return self.render(node.children)
        self._last_line = node.cell.line
        end = self._index[node.cell.line] + 1
        while end < len(self._steps) and self._steps[end].is_check:
            end += 1
        if isinstance(task := node.children[0], nodes.Task):
            return f"<p>{self.render(task.children)}</p>{self._marks(end)}"
        return self._marks(end) + "".join(self._captions(node.children))

    def _marks(self, end: int) -> str:
        """The steps up to one, with those before it that the page does not show."""
        start, self._placed = self._placed, max(self._placed, end)
        return "".join(map(_mark, range(start, end)))

    def _captions(self, content: Sequence[Node]) -> Iterator[str]:
        """What stands beside a cell's code and output."""
        for node in content:
            if isinstance(node, CodeCell):
                figures = (x for x in walk(node.children) if isinstance(x, nodes.Figure))
                yield from map(self._caption, figures)
            elif isinstance(node, nodes.Element):
                yield from self._captions(node.children)
            else:
                yield self.node(node)

    def _caption(self, figure: nodes.Figure) -> str:
        return f"<p>{self.render(figure.children)}</p>"

    def _code(self) -> str:
        return f'<pre class="language-python">{escape(self._source)}</pre>'


def _mark(index: int) -> str:
    return f"<cp-cell>{index}</cp-cell>"


def _in_order(places: list[EmbeddedCell]) -> list[EmbeddedCell]:
    """The longest chain of places whose cells are in order. One task outweighs all other cells."""
    chains: list[tuple[int, list[EmbeddedCell]]] = [(0, [])]
    for place in places:
        before = (x for x in chains if not x[1] or x[1][-1].cell.line < place.cell.line)
        weight, chain = max(before, key=lambda x: x[0])
        weight += len(places) if isinstance(place.children[0], nodes.Task) else 1
        chains.append((weight, [*chain, place]))
    return max(chains, key=lambda x: x[0])[1]
