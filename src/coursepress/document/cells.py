"""Lay out embedded cells as paragraphs of Markdown: tokens, and any prose between them."""

import itertools
from collections.abc import Callable
from dataclasses import replace

from coursepress.document import nodes
from coursepress.document.nodes import Image, LiveView, Number
from coursepress.document.outputs import Prose, Shown
from coursepress.document.placeholders import CLOSE, Placeholders
from coursepress.document.results import Results
from coursepress.faults import MarkupError
from coursepress.read import gaps
from coursepress.read.cells import Cell
from coursepress.read.course import Example

# Converts the Markdown that a cell holds or displays, and gives the files that it shows.
type ReadProse = Callable[[Example, Cell, str], tuple[str, list[Image]]]
type ReadHtml = Callable[[Example, Cell, str], nodes.Node]


class CellLayout:
    """Lays out the cells that one page embeds, and gives each figure its anchor."""

    def __init__(
        self, results: Results, placeholders: Placeholders, prose: ReadProse, html: ReadHtml
    ) -> None:
        self._html = html
        self._results, self._placeholders, self._prose = results, placeholders, prose
        self._figures, self._tables = itertools.count(1), itertools.count(1)

    def shown(self, example: Example, cell: Cell, part: str | None) -> list[Shown]:
        if part == "code" or not cell.is_code or {"remove-cell", "remove-output"} & {*cell.tags}:
            return []
        return self._results.shown[example.name][example.code.index(cell)]

    def cells(
        self, example: Example, cells: list[Cell], part: str | None, caption: str
    ) -> list[str]:
        """The caption goes to the last cell with a figure, or else with any output."""
        showing = [cell for cell in cells if self.shown(example, cell, part)]
        drawing = [cell for cell in showing if _figures_in(self.shown(example, cell, part))]
        captioned = next(reversed(drawing or showing), cells[0] if len(cells) == 1 else None)
        paragraphs = []
        for cell in cells:
            paragraphs += self._cell(example, cell, part, caption * (cell is captioned))
        return paragraphs if captioned else [*paragraphs, caption]

    def task(self, example: Example, cell: Cell, caption: str) -> list[str]:
        if not gaps.is_task(cell):
            raise MarkupError(
                f"the cell at {example.path}:{cell.line} has no gap. "
                'Put its answer between "### BEGIN SOLUTION" and "### END SOLUTION".'
            )
        gap, checks = gaps.with_gap(cell), gaps.checks_of(cell, example.code)
        task = self._placeholders.opening(
            nodes.Task(example.name, example.code.index(cell), gap, checks)
        )
        outer = self._placeholders.opening(nodes.EmbeddedCell(example.name, gap))
        return [self._placeholders.block(outer + task, caption, CLOSE * 2)]

    def _cell(self, example: Example, cell: Cell, part: str | None, caption: str) -> list[str]:
        block, files = self._placeholders.block, list[Image]()

        def prose(markdown: str) -> str:
            text, shown = self._prose(example, cell, markdown)
            files.extend(shown)
            return text

        if "remove-cell" in cell.tags:
            inside = []
        elif cell.is_code:
            inside = self._code(example, cell, part, caption, prose)
        else:
            inside = [prose(cell.source), caption]
        node = nodes.EmbeddedCell(
            example.name,
            gaps.solved(cell),
            is_answer="solution" in cell.tags,
            unsolved=gaps.with_gap(cell) if gaps.is_task(cell) or "check" in cell.tags else None,
            files=tuple(files),
        )
        return [block(self._placeholders.opening(node)), *inside, block(CLOSE)]

    def _code(
        self,
        example: Example,
        cell: Cell,
        part: str | None,
        caption: str,
        prose: Callable[[str], str],
    ) -> list[str]:
        block, opening = self._placeholders.block, self._placeholders.opening
        outputs = self.shown(example, cell, part)
        figures = _figures_in(outputs)
        labels = tuple(f"{example.name}#{name}" for name in cell.names) or (example.name,)
        node = nodes.CodeCell(
            example.name,
            example.code.index(cell),
            shows_code=part != "output" and "remove-input" not in cell.tags,
            shows_output=bool(outputs),
            folds_code="hide-input" in cell.tags,
        )
        paragraphs = []
        for index, shown in enumerate(outputs):
            if isinstance(shown, Image | LiveView):
                name = shown.title or next(iter(cell.names), "") or example.name
                anchor, text = f"figure-{next(self._figures)}", caption * (index == figures[-1])
                start = opening(nodes.Figure(shown, name, anchor))
                number = opening(Number("figure", anchor, labels)) + CLOSE if text else ""
                paragraphs.append(block(start + number, text, CLOSE))
            elif isinstance(shown, Prose):
                paragraphs.append(prose(shown.markdown))
            elif isinstance(shown, str):
                paragraphs.append(block(opening(self._html(example, cell, shown)) + CLOSE))
            else:
                paragraphs.append(block(opening(shown) + CLOSE))

        def whole(node: nodes.CodeCell, paragraphs: list[str]) -> list[str]:
            return [block(opening(node)), *paragraphs, block(CLOSE)]

        if figures or not caption:
            return whole(node, paragraphs)
        first = next((n for n, shown in enumerate(outputs) if _is_table(shown)), None)
        if first is None:
            kind = ' class="cp-caption"' if outputs else ""
            return [*whole(node, paragraphs), block(f"<p{kind}>", caption, "</p>")]
        # A reference leads to the table, so the code and what comes first stay outside its block.
        anchor = f"table-{next(self._tables)}"
        start = f'<p class="cp-caption">{opening(Number("table", anchor, labels))}{CLOSE}'
        above = whole(replace(node, shows_output=first > 0), paragraphs[:first])
        return [
            *(above if node.shows_code or first else []),
            block(opening(nodes.Element(f'<div class="cp-table-block" id="{anchor}">', "</div>"))),
            *whole(replace(node, shows_code=False), paragraphs[first:]),
            block(start, caption, f"</p>{CLOSE}"),
        ]


def _figures_in(outputs: list[Shown]) -> list[int]:
    return [n for n, shown in enumerate(outputs) if isinstance(shown, Image | LiveView)]


def _is_table(shown: Shown) -> bool:
    text = shown.markdown if isinstance(shown, Prose) else shown
    return isinstance(text, str) and ("<table" in text or "--|" in text.replace(" ", ""))
