"""A page's nodes as HTML for slides, where an answer is the step after its question."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

from coursepress.document import nodes
from coursepress.document.nodes import Node, Reason
from coursepress.render import quizzes
from coursepress.render.html import HtmlRenderer
from coursepress.render.tasks.html import GAP

MARK = re.compile(r"\s*(?P<no>no[- ]?)?slides?\s*", re.IGNORECASE)  # the text of a comment
LAST_MARK = re.compile(rf"<!--{MARK.pattern}-->(?=(?:</p>)?\s*\Z)", re.IGNORECASE)


class SlideRenderer(HtmlRenderer):
    """Renders one page, for render/slides/deck.py to divide."""

    def render(self, content: Sequence[Node]) -> str:
        # Two strings meet where an answer was withheld. Its mark must not pass to the next block.
        return "".join(
            LAST_MARK.sub("", node)
            if isinstance(node, str) and isinstance(after, str)
            else self.node(node)
            for node, after in zip_longest(content, content[1:], fillvalue=nodes.Parent())
        )

    def node(self, node: Node) -> str:
        match node:
            case nodes.Quiz():
                return self._quiz(node)
            case nodes.CodeCell():
                return self._cell_and_figures(node)
            case nodes.EmbeddedCell(is_answer=True):
                return f'<div class="cp-answer">{self.render(node.children)}</div>'
            case nodes.EmbeddedCell() if node.cell.is_code:
                return f'<div class="cp-embedded">{self.render(node.children)}</div>'
        return super().node(node)

    def _task(self, task: nodes.Task) -> str:
        code = self._listings.get(task.example, task.index, with_gap=True).code
        caption = self.render(task.children)
        gap = GAP.sub(r'\1<span class="cp-gap"></span>', code)
        return f'<div class="cp-task">{caption and f"<p>{caption}</p>"}{gap}</div>'

    def _cell_and_figures(self, cell: nodes.CodeCell) -> str:
        """A cell with its figures outside it, so that they can have slides of their own."""
        code = replace(cell, shows_code=cell.shows_code and not cell.folds_code)
        parts = []
        for are_figures, run in groupby(cell.children, lambda x: isinstance(x, nodes.Figure)):
            outputs = list(run)
            if are_figures:
                parts += [self._cell_with(code, []), self.render(outputs)]
            elif any(not isinstance(x, str) or x.strip() for x in outputs):
                parts.append(self._cell_with(code, outputs))
            else:
                continue
            code = replace(code, shows_code=False)
        return "".join(parts) or self._cell_with(code, [])

    def _cell_with(self, cell: nodes.CodeCell, outputs: Sequence[Node]) -> str:
        cell = replace(cell, children=outputs, shows_output=bool(outputs))
        return self._cell(cell) if cell.shows_code or outputs else ""

    def _quiz(self, quiz: nodes.Quiz) -> str:
        """The choices have letters, to vote by. They come again as a step, with their verdicts."""
        words = self.page.words
        question, choices, rest = quizzes.split(quiz)
        asked, answered = [], []
        for choice in choices:
            label = self.render(quizzes.label_of(choice))
            reason = self.render([x for x in choice.children if isinstance(x, Reason)])
            asked.append(f"<li>{label}</li>")
            answered.append(
                f"<li{' data-right' * bool(choice.is_right)}>{label} "
                f'<b class="cp-verdict">{quizzes.verdict_on(choice, words)}</b>{reason}</li>'
            )
        instruction = quizzes.instruction_for(quiz, words)
        parts = [
            self.render(question),
            f'<p class="cp-instruction">{instruction}</p>' * quiz.has_several_right,
            f'<ol class="cp-choices">{"".join(asked)}</ol>',
            self.render(rest),
            f'<ol class="cp-key">{"".join(answered)}</ol>' * quizzes.has_key(quiz),
        ]
        return quiz.opening + "".join(parts) + quiz.closing
