"""The files that a page offers beside itself, by their paths in the site."""

import posixpath
from collections.abc import Iterable

from coursepress.document.answers import has_answers
from coursepress.document.nodes import Page
from coursepress.read.settings import Settings

BOOK = "course"


def handout_file(name: str, solutions: bool) -> str:
    return f"handouts/{name}{'-solutions' * solutions}.pdf"


def deck_file(page: Page) -> str:
    return f"slides/{page.name}/index.html"


def lab_file(page: Page) -> str:
    return f"labs/{page.name}.zip"


def download_stem(notebook: Page, settings: Settings) -> str:
    name = notebook.notebook_of
    return f"{settings.folder}notebooks/{name}/{posixpath.basename(name)}"


def files_of(pages: Iterable[Page], settings: Settings, are_drafts: bool = False) -> set[str]:
    """All that some pages offer. A draft is not read, so it may offer anything."""
    files = set()
    for page in pages:
        if page.notebook_of:
            files |= {download_stem(page, settings) + x for x in (".ipynb", ".py", ".zip")}
        offers = {
            deck_file(page): page.has_deck(settings.slides),
            lab_file(page): page.is_printed and page.examples,
            handout_file(page.name, False): page.is_printed,
            handout_file(page.name, True): page.is_printed and has_answers(page),
            **{handout_file(settings.folder + BOOK, x): page.is_printed for x in (False, True)},
        }
        files |= {file for file, is_made in offers.items() if is_made or are_drafts}
    return files
