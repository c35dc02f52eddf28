"""The pages that the publisher adds, and the links that lead to them."""

import posixpath
import re
from html import escape
from urllib.parse import quote, unquote

from coursepress.document.answers import has_answers
from coursepress.document.nodes import Page
from coursepress.document.offers import BOOK, deck_file, handout_file
from coursepress.read.course import Example
from coursepress.read.release import NEVER
from coursepress.read.settings import Settings

LISTS_OF_HANDOUTS = ["handouts", "handouts/index"]  # the last is made if neither exists


def handout_files(name: str, has_solutions: bool) -> dict[bool, str]:
    """The PDFs of a page or of the book, by whether they show solutions."""
    return {x: handout_file(name, x) for x in sorted({False, has_solutions})}


def notebook_markdown(example: Example) -> str:
    """Its code and output are in the lessons already, so search leaves the page out."""
    titled = any(re.search(r"(?m)^# ", cell.source) for cell in example.cells if not cell.is_code)
    title = "" if titled else "# " + re.sub(r"([\\`*_\[\]$])", r"\\\1", escape(example.name))
    return f"---\nsearch: {{exclude: true}}\n---\n{title}\n\n@example {example.name}\n"


def link(url: str, label: str, kind: str) -> str:
    download = " download" if kind in ("download", "lab") else ""
    address = quote(url, safe="/:" if url.startswith("https://") else "/")
    return f'<a class="cp-link cp-{kind}" href="{address}"{download}>{escape(label)}</a>'


def to_downloads(page: Page, suffixes: list[str]) -> list[str]:
    stem, words = posixpath.basename(page.notebook_of), page.words
    kinds = {".ipynb": words("Notebook"), ".py": words("Script"), ".zip": words("Files it needs")}
    return [link(stem + x, f"{kinds[x]} ({x})", "download") for x in kinds if x in suffixes]


def to_notebooks(page: Page, settings: Settings) -> list[str]:
    folder = f"{page.root}{settings.folder}notebooks"
    index = "" if settings.directory_urls else "index.html"
    links = []
    for name in page.examples:
        label = page.words("Notebook") + f": {name}" * (len(page.examples) > 1)
        links.append(link(f"{folder}/{name}/{index}", label, "notebook"))
    return links


def to_lessons(notebook: Page, pages: list[Page]) -> list[str]:
    """The way back from a notebook page to each page that embeds its example."""
    links = []
    for page in pages:
        if not page.notebook_of and notebook.notebook_of in page.examples:
            label = notebook.words("Lesson: {title}", title=page.title)
            links.append(link(notebook.root + unquote(page.url), label, "lesson"))
    return links


def to_handouts(page: Page, name: str, has_solutions: bool) -> list[str]:
    labels = {False: page.words("Handout (PDF)"), True: page.words("With solutions (PDF)")}
    files = handout_files(name, has_solutions)
    return [
        link(page.root + file, labels[solutions], "handout") for solutions, file in files.items()
    ]


def to_deck(page: Page, lesson: Page, settings: Settings) -> list[str]:
    if not lesson.has_deck(settings.slides):
        return []
    file = deck_file(lesson).removesuffix("index.html" * settings.directory_urls)
    return [link(page.root + file, page.words("Slides"), "slides")]


def release_note(page: Page, settings: Settings) -> str:
    """Tells students when the answers come, and the teacher what students do not see yet."""
    words, notes = page.words, []
    day, answers = page.release.page, page.release.answers
    if settings.shows_all and day > settings.today:
        until = words("This page is held back until {day}.", day=day)
        notes.append(words("This page is held back.") if day == NEVER else until)
    is_held = settings.shows_all and answers > settings.today and has_answers(page)
    if is_held or (page.lacks_answers and answers != NEVER):
        until = words("The answers are held back until {day}.", day=answers)
        notes.append(words("The answers are held back.") if answers == NEVER else until)
    return f'<p class="cp-withheld">{escape(" ".join(notes))}</p>' if notes else ""


def row(links: list[str]) -> str:
    return f'\n<p class="cp-links">{" ".join(links)}</p>' if links else ""


def under_title(html: str, more: str) -> str:
    """A page with more HTML after its title, or first if the theme supplies the title."""
    title = re.match(r"\s*<h1\b.*?</h1>", html, re.DOTALL)
    at = title.end() if title else 0
    return html[:at] + more + html[at:]


def list_of_handouts(page: Page, settings: Settings, pages: list[Page]) -> str:
    """The book, and each page that has a handout or a deck."""
    chapters, entries = [x for x in pages if x.is_printed], []
    if chapters:
        book = to_handouts(page, settings.folder + BOOK, any(map(has_answers, chapters)))
        entries.append((page.words("The whole course, as one book"), book))
    for lesson in pages:
        handouts = to_handouts(page, lesson.name, has_answers(lesson)) if lesson.is_printed else []
        entries.append((lesson.title, handouts + to_deck(page, lesson, settings)))
    rows = "".join(f"<dt>{escape(title)}</dt><dd>{' '.join(x)}</dd>" for title, x in entries if x)
    return rows and f'<dl class="cp-handouts">{rows}</dl>'
