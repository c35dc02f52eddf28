"""The table of the reader's progress, for the home page. web/practice/progress.js fills it in."""

import json
from collections.abc import Callable, Sequence
from html import escape

from coursepress.document.nodes import Page, Quiz, Task
from coursepress.read.words import Words
from coursepress.render.quizzes import QuizIds, has_key


def table(home: Page, pages: Sequence[Page], task_id: Callable[[Task], str | None]) -> str:
    """A section with a row for each page that has something to pass, or nothing.

    `task_id` gives a task's `data-id`, or None if it cannot be checked in the page.
    """
    words = home.words
    found = [(page, _ids(page, task_id)) for page in pages if not page.notebook_of]
    titles = [words("Tasks"), words("Quizzes")]
    columns = [n for n in range(len(titles)) if any(ids[n] for _, ids in found)]
    if not columns:
        return ""
    head = [words("Lesson"), *(titles[n] for n in columns)]
    rows = [
        f'<tr><th scope="row"><a href="{escape(home.root + page.url) or "."}">'
        f"{escape(page.title)}</a></th>{''.join(_cell(ids[n], words) for n in columns)}</tr>"
        for page, ids in found
        if any(ids)
    ]
    note = words("This shows what you have passed. It is saved only in this browser.")
    return (
        f'<section class="cp-progress"><h2 id="cp-progress">{escape(words("Your progress"))}</h2>'
        f"<p>{escape(note)}</p><table><thead><tr>"
        + "".join(f'<th scope="col">{escape(title)}</th>' for title in head)
        + f"</tr></thead><tbody>{''.join(rows)}</tbody></table>"
        f'<p><button type="button">{escape(words("Clear my progress"))}</button></p></section>'
    )


def _ids(page: Page, task_id: Callable[[Task], str | None]) -> tuple[list[str], list[str]]:
    """Those of a page's tasks and of its quizzes, if they can be passed."""
    quiz_ids, tasks = QuizIds(page), dict.fromkeys(map(task_id, page.find_all(Task)))
    quizzes = [quiz_ids.next(x) for x in page.find_all(Quiz) if has_key(x)]
    return [name for name in tasks if name], quizzes


def _cell(ids: list[str], words: Words) -> str:
    if not ids:
        return "<td></td>"
    count = words("{passed} of {total}", passed=0, total=len(ids))
    return f'<td data-ids="{escape(json.dumps(ids))}">{escape(count)}</td>'
