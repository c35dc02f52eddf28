"""A page's nodes as HTML."""

import re
from collections.abc import Callable, Sequence
from html import escape, unescape

from coursepress.document import nodes, references
from coursepress.document.displays import Display
from coursepress.document.nodes import Node
from coursepress.document.numbers import name_of
from coursepress.read.words import Words
from coursepress.render import citations, printed, quizzes
from coursepress.render.listings import Listings
from coursepress.render.tasks import html as task_html
from coursepress.render.tasks.site import Tasks

type Hide = Callable[[str, str], str]  # takes some HTML, and the words by which search finds it


class HtmlRenderer:
    """Renders one page for the screen. What search must not see goes through `hide`."""

    def __init__(
        self,
        page: nodes.Page,
        listings: Listings,
        hide: Hide = lambda html, words: html,
        tasks: Tasks | None = None,  # without them, a task has room to write instead of a text box
    ) -> None:
        self.page, self._listings, self._hide, self._tasks = page, listings, hide, tasks
        self._quiz_ids = quizzes.QuizIds(page)

    def body(self) -> str:
        """The whole page, with the works that it cites."""
        page = self.page
        works = page.works and citations.works_cited(page.body, page.works, page.words)
        return self.render(page.body) + (works or "")

    def render(self, content: Sequence[Node]) -> str:
        return "".join(map(self.node, content))

    def node(self, node: Node) -> str:
        match node:
            case str():
                return node
            case nodes.Value():
                text = escape(node.text)  # or -2 reads 2- in a text that runs from the right
                return f"<bdi>{text}</bdi>" if self.page.words.direction == "rtl" else text
            case nodes.Formula():
                return self._hide(_formula(node), escape(words_in(node), quote=False))
            case nodes.Reference():
                return references.link(node)
            case nodes.Citation():
                return citations.citation(node)
            case nodes.Number():
                name = escape(f"{name_of(node.kind, self.page.words)} {node.text}")
                if node.stands_alone:
                    return f'<span class="cp-number">{name}</span>'
                return f'<span class="cp-number">{name}.</span> '
            case nodes.Printed():
                return self._hide(printed.to_html(node, self.page.words), "")
            case nodes.Task():
                return self._task(node)
            case nodes.CodeCell():
                return self._cell(node)
            case nodes.Figure():
                return self.figure(node)
            case nodes.Quiz():
                words = self.page.words
                return quizzes.interactive(node, self._quiz_ids, self.render, self._hide, words)
            case nodes.EmbeddedCell():
                return self.render(node.children)
            case nodes.Footnote():  # an edition may have left out those before it
                opening = node.opening.replace("<li", f'<li value="{node.number}"', 1)
                return opening + self.render(node.children) + node.closing
        assert isinstance(node, nodes.Element)
        html = node.opening + self.render(node.children) + node.closing
        return self._hide(html, "") if isinstance(node, Display) else html

    def _task(self, task: nodes.Task) -> str:
        code = self._listings.get(task.example, task.index, with_gap=True).code
        caption = self.render(task.children)
        if self._tasks:
            return task_html.on_screen(self.page, task, self._tasks, caption, code, self._hide)
        return task_html.on_paper(self.page, task, caption, code)

    def _cell(self, cell: nodes.CodeCell) -> str:
        listing = self._listings.get(cell.example, cell.index, cell.has_gap)
        code, output = listing.code * cell.shows_code, self.render(cell.children)
        if code and cell.folds_code:
            label = escape(self.page.words("Code"))
            code = f'<details class="cp-folded"><summary>{label}</summary>{code}</details>'
        if cell.shows_output:
            output = f'<div class="cp-output">{output}</div>'
        if self.page.notebook_of:
            code, output = listing.start + code + listing.middle, output + listing.end
        return f'<div class="cp-cell">{self._hide(code, "")}{output}</div>'

    def figure(self, figure: nodes.Figure) -> str:
        kind, picture, view = "cp-figure", self.image(figure), figure.content
        if isinstance(view, nodes.LiveView):
            words = self.page.words
            kind += " cp-plotly" + " cp-3d" * view.is_3d
            action = escape(words("Turn in 3D") if view.is_3d else words("Explore"))
            labels = [label or words("Apply") for label in view.buttons]
            controls = "".join(
                [*(_slider(x, words) for x in view.sliders), *map(action_button, labels)]
            )
            picture = (
                f'<div class="cp-frame" style="aspect-ratio:{view.size[0]}/{view.size[1]}">'
                f'{picture}<button type="button" class="cp-wake">{action}</button></div>'
            ) + (controls and f'<div class="cp-controls">{controls}</div>')
        caption = self.render(figure.children)
        caption = caption and f"<figcaption>{caption}</figcaption>"
        picture = self._hide(picture, "")
        return f'<figure class="{kind}" id="{figure.anchor}">{picture}{caption}</figure>'

    def image(self, figure: nodes.Figure) -> str:
        content = figure.content
        size = ' width="{}" height="{}"'.format(*content.size) if content.size else ""
        alt = escape(" ".join("".join(map(words_in, figure.children)).split()) or figure.name)
        return f'<img src="{self.page.root}{content.file}" alt="{alt}"{size} loading="lazy">'


def _formula(formula: nodes.Formula) -> str:
    if formula.display:
        return f'<span class="cp-maths">{formula.mathml}</span>'
    if formula.before or formula.after:  # or a line could break there
        return f'<span class="cp-glued">{formula.before}{formula.mathml}{formula.after}</span>'
    return formula.mathml


def words_in(node: Node) -> str:
    if isinstance(node, nodes.Formula):
        return node.before + node.text + node.after
    if isinstance(node, str):
        return unescape(re.sub(r"<[^>]*>", "", node))
    return node.text if isinstance(node, nodes.Value | nodes.Reference | nodes.Citation) else ""


def current_step(slider: nodes.Slider, words: Words) -> str:
    """The words that say at which step a slider starts."""
    label = f"<b>{escape(slider.labels[slider.active])}</b>"
    if slider.is_menu:
        return label
    return escape(slider.prefix or words("Step") + " ") + label + escape(slider.suffix)


def _slider(slider: nodes.Slider, words: Words) -> str:
    labels, active = [escape(label) for label in slider.labels], slider.active
    state = f'data-start="{active}" autocomplete="off"'
    if slider.is_menu:
        name = escape(words("What the figure shows"))
        options = "".join(
            f'<option value="{n}"{" selected" * (n == active)}>{label}</option>'
            for n, label in enumerate(labels)
        )
        return (
            f'<label class="cp-menu"><span>{current_step(slider, words)}</span>'
            f'<select aria-label="{name}" {state}>{options}</select></label>'
        )
    return (
        f'<label class="cp-slider"><span>{current_step(slider, words)}</span>'
        f'<input type="range" max="{len(labels) - 1}" value="{active}" '
        f'aria-valuetext="{labels[active]}" {state}></label>'
    )


def action_button(label: str) -> str:
    return f'<button type="button" class="cp-action">{escape(label)}</button>'
