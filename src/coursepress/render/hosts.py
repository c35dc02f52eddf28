"""Find what a page would load from other hosts."""

import re
from html import unescape
from urllib.parse import quote, unquote

from coursepress.progress import log

# A link that only names another page loads nothing.
REMOTE = re.compile(
    r"""(?P<tag><(?:img|script|audio|video|source
        |link(?![^>]*\brel=["']?(?:canonical|alternate|prev|next|me|license)\b))\b)
    (?P<rest>[^>]*?\s(?:src|href)=["']?(?P<address>(?:https?:)?//[^"'\s>]*))""",
    re.VERBOSE,
)
PLACE = re.compile(r"\sdata-cp-cell=([^\s>]+)")


def with_cell_marked(html: str, place: tuple[str, int]) -> str:
    """Some HTML of a cell, marked so that a warning about it can name the cell."""
    # Without quotation marks, since the tag may stand in a script's string.
    mark = f" data-cp-cell={quote(place[0])}:{place[1]}"
    return REMOTE.sub(lambda x: x["tag"] + mark + x["rest"], html)


class OtherHosts:
    """Warns once of each image, film, script or style, however many pages of a build load it."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def check(self, path: str, page: str, body: str) -> None:
        """`path` is the source of the page's body. The rest of it comes from the settings."""
        for tag in REMOTE.finditer(page):
            if (address := tag["address"]) not in self._seen:
                self._seen.add(address)
                origin = path if address in body else "mkdocs.yml"
                origin = unquote(cell[1]) if (cell := PLACE.search(tag[0])) else origin
                advice = "Put a copy in the course."
                log.warning("%s: %s needs the network. %s", origin, unescape(address), advice)
