"""Give each reference its text and its link, once every page has its numbers."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from html import escape, unescape
from urllib.parse import quote

from coursepress.document.nodes import Formula, Node, Number, Page, Reference, transform
from coursepress.document.numbers import name_of
from coursepress.document.placeholders import REFERENCE_STAND_IN, fill_mentions
from coursepress.faults import Fault, MarkupError, suggestion

EQUATION = re.compile(r'<mtd\b[^>]*\bid="([^"]*)"[^>]*><mtext>(.*?)</mtext>')
MOST_SUGGESTIONS = 20  # each compares a label with all the others


@dataclass(frozen=True)
class Target:
    """What a label names."""

    kind: str
    number: str
    anchor: str
    page: Page


def targets_in(page: Page) -> Iterator[tuple[str, Target]]:
    for node in page.nodes:
        if isinstance(node, Number):
            yield from ((x, Target(node.kind, node.text, node.anchor, page)) for x in node.labels)
        elif isinstance(node, Formula) and node.display:
            for anchor, number in EQUATION.findall(node.mathml):
                target = Target("equation", unescape(number), unescape(anchor), page)
                yield target.anchor, target


class Labels:
    """The labels of all pages, published or not, so that a release changes no reference's sense."""

    def __init__(self, pages: Iterable[Page], shown: Iterable[Page]) -> None:
        self._targets: defaultdict[str, dict[str, Target]] = defaultdict(dict)  # by page's URL
        self.faults: list[Fault] = []
        self._suggest = cache(self._suggestion)
        for page in pages:
            self.add(page)
        self._shown = {page.url: {label for label, _ in targets_in(page)} for page in shown}

    def add(self, page: Page) -> None:
        """Take the labels of a page. Of a cell that it shows twice, the first figure counts."""
        own: dict[str, Target] = {}
        for label, target in targets_in(page):
            if label not in own:
                own[label] = self._targets[label][page.url] = target
            elif lines := [*page.lines_with(f"#{label}}}"), *page.lines_with(f"label{{{label}}}")]:
                self.faults.append(
                    Fault(page.source, max(lines), f'the label "{label}" is used twice')
                )

    def resolve(self, page: Page, report: Callable[[Fault], None]) -> Page:
        """The page with its references filled in."""

        def filled(reference: Reference) -> Reference:
            try:
                return self._filled(reference, self._find(reference.label, page), page)
            except MarkupError as error:
                report(Fault(*reference.place, str(error)))
                return replace(reference, text="??")

        def change(node: Node) -> Node:
            if isinstance(node, Formula) and node.references:
                return _with_references(node, map(filled, node.references))
            if isinstance(node, str):
                return fill_mentions(node, lambda x: escape(filled(x).text))
            return filled(node) if isinstance(node, Reference) else node

        title = fill_mentions(page.title, lambda x: filled(x).text)
        return replace(page, title=title, body=transform(page.body, change))

    def fill_heading(self, text: str, page: Page, quoted: Callable[[str], str] = str) -> str:
        """Its references leave out the title of their page, since that title may refer back."""

        def words(reference: Reference) -> str:
            try:
                return quoted(_name(reference, self._find(reference.label, page), page))
            except MarkupError:  # `resolve` reports it
                return "??"

        return fill_mentions(text, words)

    def _find(self, label: str, page: Page) -> Target:
        found = self._targets.get(label, {})
        if page.url in found:
            return found[page.url]
        # A notebook page repeats the labels of the pages that embed its prose.
        others = [x for x in found.values() if not x.page.notebook_of] or [*found.values()]
        if len(others) > 1:
            pages = " and ".join(target.page.source for target in others)
            raise MarkupError(f'the label "{label}" is in {pages}. Rename all but one.')
        if not others:
            how = " A cell has a label only where it is embedded with a caption." * ("#" in label)
            raise MarkupError(f'there is no label "{label}".{self._suggest(label)}{how}')
        return others[0]

    def _suggestion(self, label: str) -> str:
        is_early = self._suggest.cache_info().currsize < MOST_SUGGESTIONS
        return suggestion(label, self._targets) if is_early else ""

    def _filled(self, reference: Reference, target: Target, page: Page) -> Reference:
        words, text, there = page.words, _name(reference, target, page), target.page
        if there.url not in self._shown and there.url != page.url:  # even its title is withheld
            return replace(reference, text=words("{item} on a later page", item=text))
        href = f"#{quote(target.anchor, safe=':')}"
        if there.url != page.url:
            text = words(
                "{item} in “{page}”", item=text, page=self.fill_heading(there.title, there)
            )
            href = page.root + there.url + href
        is_shown = reference.label in self._shown.get(there.url, ())
        return replace(reference, text=text, href=href if is_shown else "")


def _name(reference: Reference, target: Target, page: Page) -> str:
    is_bare = reference.is_bare or target.kind == "equation"
    return target.number if is_bare else f"{name_of(target.kind, page.words)} {target.number}"


def link(reference: Reference) -> str:
    text = escape(reference.text, quote=False)
    return (
        f'<a class="cp-ref" href="{escape(reference.href)}">{text}</a>' if reference.href else text
    )


def _with_references(formula: Formula, references: Iterable[Reference]) -> Formula:
    mathml, text, tex = formula.mathml, formula.text, formula.tex
    for reference in references:
        mathml = mathml.replace(REFERENCE_STAND_IN, link(reference), 1)
        text, tex = (x.replace(REFERENCE_STAND_IN, reference.text, 1) for x in (text, tex))
    return replace(formula, mathml=mathml, text=text, tex=tex, references=())
