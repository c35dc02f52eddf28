"""A task as HTML: with a text box, with a link to the lab, or with room to write."""

import re
from collections.abc import Callable
from html import escape
from urllib.parse import quote

from coursepress.document.nodes import Page, Task
from coursepress.document.offers import lab_file
from coursepress.render.tasks.site import Tasks, TextBox

# The statement below the comment that opens a gap, as it is highlighted.
GAP = re.compile(r"(YOUR CODE HERE</span>)\n[^\n]*?NotImplementedError</span>\n?")
FEWEST_LINES, MOST_LINES = 3, 18


def on_screen(
    page: Page, task: Task, tasks: Tasks, caption: str, code: str, hide: Callable[[str, str], str]
) -> str:
    """`code` is the highlighted cell. What search must not see goes through `hide`."""
    if box := tasks.box(task):
        data = f' data-id="{escape(box.id)}" data-version="{box.version}" data-file="{box.file}"'
        rest = _text_box(page, task, box)
    else:
        data, rest = "", code + _way_to_lab(page, page.name in tasks.with_lab)
    return f'<div class="cp-task"{data}>{_heading(page, caption)}{hide(rest, "")}</div>'


def on_paper(page: Page, task: Task, caption: str, code: str) -> str:
    # The distance to the check is a little more than the length of the answer.
    distance = task.checks[0].line - task.cell.line - task.cell.source.count("\n")
    lines = min(max(distance // max(len(GAP.findall(code)), 1), FEWEST_LINES), MOST_LINES)
    code = GAP.sub(r"\1" + '<span class="cp-room"></span>' * lines, code)
    return f'<div class="cp-task">{_heading(page, caption)}{code}</div>'


def _heading(page: Page, caption: str) -> str:
    return (
        caption and f'<p class="cp-task-title"><b>{escape(page.words("Task"))}.</b> {caption}</p>'
    )


def _text_box(page: Page, task: Task, box: TextBox) -> str:
    words, source = page.words, task.cell.source
    label = escape(words("Your Python code for “{name}”", name=task.cell.names[0]))
    given = ", ".join(f"<code>{escape(name)}</code>" for name in box.variables)
    given = given and f'<p class="cp-aside">{escape(words("Already defined:"))} {given}</p>'
    keys = escape(words("Ctrl+Enter checks. Ctrl+] and Ctrl+[ indent."))
    buttons = [("check", words("Check")), ("reset", words("Reset")), ("undo", words("Undo"))]
    return "".join(
        [
            f'{given}<div class="cp-editor">'
            f'<textarea aria-label="{label}" rows="{source.count("\n") + 1}" wrap="off" '
            'spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off">'
            f'{escape(source, quote=False)}</textarea></div><div class="cp-task-bar">',
            *(
                f'<button type="button" class="cp-{name}"{" hidden" * (name == "undo")}>'
                f"{escape(text)}</button>"
                for name, text in buttons
            ),
            f'<label class="cp-aside" hidden>{escape(words("Loading Python…"))} '
            f'<progress></progress></label><span class="cp-aside cp-keys">{keys}</span></div>'
            '<div role="status"></div>'
            '<pre class="cp-printed" tabindex="0" hidden><samp></samp></pre>'
            '<div class="cp-picture"></div>',
        ]
    )


def _way_to_lab(page: Page, has_lab: bool) -> str:
    text = escape(page.words("This task cannot run in the page."))
    way = escape(page.words("Do it in the lab."))
    if has_lab:
        way = f'<a href="{page.root}{quote(lab_file(page))}" download>{way}</a>'
    return f'<p class="cp-aside">{text} {way}</p>'
