"""Citations by author and year, and the list of the works that a page cites."""

from collections.abc import Mapping, Sequence
from html import escape
from urllib.parse import quote

from coursepress.document.nodes import Citation, Node, walk
from coursepress.read.bibliography import Work
from coursepress.read.words import Words

MOST_NAMES = 10  # in an entry of the list


def citation(node: Citation) -> str:
    """A link into the page's list, unless it is only punctuation."""
    text, anchor = escape(node.text), quote(node.key, safe=":/+")
    return f'<a class="cp-ref" href="#cite-{anchor}">{text}</a>' if anchor else text


def works_cited(nodes: Sequence[Node], works: Mapping[str, Work], words: Words) -> str:
    """A section that lists the works which these nodes cite, or nothing."""
    keys = {node.key for node in walk(nodes) if isinstance(node, Citation)}
    cited = sorted((works[key] for key in keys if key in works), key=lambda work: work.order)
    entries = "".join(
        f'<p id="cite-{escape(x.key)}" dir="auto">{_entry(x, words)}</p>' for x in cited
    )
    heading = f'<h2 id="cp-works">{escape(words("References"))}</h2>'
    return entries and f'<section class="cp-works">{heading}{entries}</section>'


def _entry(work: Work, words: Words) -> str:
    """Such as "Cover, Thomas M. (1965). Title. Journal 14(3), pages. Publisher. Link"."""
    people = [", ".join(filter(None, x)) for x in zip(work.names, work.given_names, strict=True)]
    who = "; ".join(people[:MOST_NAMES])
    if work.has_others or people[MOST_NAMES:]:
        who = words("{name} et al.", name=who)
    if work.is_edited:
        who = words("{names}, ed.", names=who)
    title = escape(work.title) if work.container else f"<cite>{escape(work.title)}</cite>"
    container = work.container and f"<cite>{escape(work.container)}</cite>"
    issue = escape(work.volume + (work.number and f"({work.number})"))
    source = ", ".join(filter(None, [f"{container} {issue}".strip(), escape(work.pages)]))
    opening = f"{escape(who) or title} ({escape(work.year_in(words))})"
    parts = filter(None, [opening, who and title, source, escape(work.publisher)])
    text = " ".join(x if x.removesuffix("</cite>")[-1] in ".?!" else f"{x}." for x in parts)
    link = escape(work.link)
    return text + (link and f' <a href="{link}">{link}</a>')
