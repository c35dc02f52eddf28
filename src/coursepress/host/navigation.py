"""Take what is withheld out of MkDocs' navigation and tables of contents."""

from collections.abc import Callable, Collection
from typing import Any

from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink


def without(items: list[Any], is_unwanted: Callable[[Any], bool]) -> list[Any]:
    """A tree without some items, and without each section that held nothing else."""
    sections = [item for item in items if item.children]
    for section in sections:
        section.children = without(section.children, is_unwanted)
    emptied = {id(section) for section in sections if not section.children}
    return [item for item in items if id(item) not in emptied and not is_unwanted(item)]


def remove_pages(nav: Navigation, pages: Collection[Page]) -> None:
    unwanted = {id(page) for page in pages}
    nav.items = without(nav.items, lambda item: id(item) in unwanted)
    nav.pages = [page for page in nav.pages if id(page) not in unwanted]
    for page in pages:
        before, after = page.previous_page, page.next_page
        if before and before.next_page is page:
            before.next_page = after
        if after and after.previous_page is page:
            after.previous_page = before


def with_anchor_in(
    anchors: set[str], entries: list[AnchorLink], fill: Callable[[str], str]
) -> list[AnchorLink]:
    """The entries of a table of contents whose headings are still in the page, filled in."""
    kept = []
    for entry in entries:
        entry.title = fill(entry.title)
        entry.children = with_anchor_in(anchors, entry.children, fill)
        kept += [entry] if entry.id in anchors else entry.children
    return kept
