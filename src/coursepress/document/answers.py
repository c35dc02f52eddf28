"""What counts as an answer in a page, and the page without those."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coursepress.document import nodes
from coursepress.document.media import IN_SRCSET
from coursepress.document.nodes import EmbeddedCell, Node, Page, transform, walk
from coursepress.read.cells import Cell

LINK = re.compile(
    r"""(?:\b(?:href|src|poster|data|(srcset))=|\burl\()(?:"([^"]*)|'([^']*)|([^\s<>)]+))"""
)
ID = re.compile(r'\bid="([^"]*)"')


def has_answers(page: Page) -> bool:
    return any_in(page.body)


def any_in(body: Sequence[Node]) -> bool:
    """Whether students get less than all of it."""
    return any(for_students(node) is not node for node in walk(body))


def without_answers(page: Page) -> Page:
    """The students' edition of a page."""
    return with_body(page, transform(page.body, for_students))


def with_body(page: Page, body: list[Node]) -> Page:
    """A page with less in it, and so without the footnotes that nothing cites any more."""
    if body == page.body:
        return page
    page = replace(page, body=body)
    if not (notes := page.find_all(nodes.Footnote)):
        return page
    uncited = {f"#{ID.findall(x.opening)[0]}": x for x in notes}
    links = links_in(transform(body, lambda x: None if isinstance(x, nodes.Footnote) else x))
    while cited := [uncited.pop(link) for link in links & uncited.keys()]:
        links = links_in(cited)  # one footnote may cite another
    return replace(page, body=transform(body, lambda x: None if x in uncited.values() else x))


def for_students(node: Node) -> Node | None:
    match node:
        case nodes.Solution() | nodes.Reason() | EmbeddedCell(is_answer=True):
            return None
        case nodes.Choice(is_right=bool()):
            return replace(node, is_right=None)
        case EmbeddedCell(unsolved=Cell() as unsolved):
            return _with_gap(node, unsolved)
        case EmbeddedCell() if any_in(node.children):  # so its source has that answer too
            children = transform(node.children, _without_code)
            return replace(node, cell=replace(node.cell, source=""), children=children)
    return node


def _without_code(node: Node) -> Node:
    return replace(node, shows_code=False) if isinstance(node, nodes.CodeCell) else node


def _with_gap(embedded: EmbeddedCell, unsolved: Cell) -> EmbeddedCell:
    """A task with its gap open, or one of its checks. What they show came from the answer."""
    code = [
        replace(x, children=(), shows_output=False, has_gap=True)
        for x in walk(embedded.children)
        if isinstance(x, nodes.CodeCell)
    ]
    return replace(embedded, cell=unsolved, children=code, files=(), unsolved=None)


def cells_in(
    body: Sequence[Node], in_solution: bool = False
) -> Iterator[tuple[EmbeddedCell, bool]]:
    """Each embedded cell, and whether it stands inside a solution."""
    for node in body:
        if isinstance(node, EmbeddedCell):
            yield node, in_solution
        elif isinstance(node, nodes.Parent):
            is_answer = isinstance(node, nodes.Solution | nodes.Reason)
            yield from cells_in(node.children, in_solution or is_answer)


def links_in(body: Sequence[Node]) -> set[str]:
    """The address in each link, image and other medium of the prose."""
    texts = (node.opening if isinstance(node, nodes.Element) else node for node in walk(body))
    return {link for text in texts if isinstance(text, str) for link in addresses_in(text)}


def addresses_in(html: str) -> Iterator[str]:
    for is_list, *quoted in LINK.findall(html):
        value = "".join(quoted)
        yield from IN_SRCSET.findall(value) if is_list else [value]
