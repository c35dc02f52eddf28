"""Markdown links to labs, decks, handouts and downloads, which MkDocs does not know of."""

import posixpath
import re
from pathlib import Path
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from mkdocs.structure.files import Files

from coursepress.document.extension import Processor
from coursepress.document.nodes import Page
from coursepress.faults import Fault, suggestion
from coursepress.progress import warn
from coursepress.read.settings import Settings

LINK = re.compile(r"(?P<path>[^/:?#][^:?#]*)(?P<rest>[?#].*)?")
OFFERED = re.compile(r"labs/.+\.zip|handouts/.+\.pdf|slides/.+\.html|notebooks/.+\.(ipynb|py|zip)")


class OfferedLinks(Extension):
    """Notes such links in the page, and writes their addresses. Set `context` for each page."""

    context: tuple[Page, Files, Settings] | None = None

    def extendMarkdown(self, md: Markdown) -> None:
        if not self.context:
            return
        page, files, settings = self.context
        addresses: dict[Element, str] = {}

        def hide(root: Element) -> None:
            for link in root.iter("a"):
                if address := _address(link.get("href", ""), page, files, settings):
                    addresses[link] = address
                    link.set("href", "#")

        def restore(root: Element) -> None:
            for link, address in addresses.items():
                link.set("href", address)

        # MkDocs checks links at the priority 0, and Material's blog at 1.
        md.treeprocessors.register(Processor(hide), "coursepress-hide-links", 1.5)
        md.treeprocessors.register(Processor(restore), "coursepress-restore-links", -1)


def warn_of_missing(pages: list[Page], offered: set[str], site: Path) -> None:
    for page in pages:
        for path, line in page.linked_files:
            if path not in offered and not (site / path).exists():
                message = f"this links to {path}, which the build does not make."
                warn(Fault(page.source, line, message + suggestion(path, sorted(offered))))


def _address(href: str, page: Page, files: Files, settings: Settings) -> str | None:
    """As for any file, the author gives the way from the page's Markdown."""
    if not (link := LINK.fullmatch(href)):
        return None
    folder = posixpath.dirname(page.name.removeprefix(settings.folder))
    path = posixpath.normpath(posixpath.join(folder, unquote(link["path"])))
    index = "/index.html" * ("slides/" in href and link["path"].endswith("/"))
    if not OFFERED.fullmatch(path := path + index) or files.get_file_from_path(path):
        return None
    path = re.sub(r"^(?:labs/|handouts/|slides/)?", rf"\g<0>{settings.folder}", path)
    page.linked_files.append((path, next(iter(page.lines_with(href)), 1)))
    shown = path.removesuffix("index.html" * settings.directory_urls)
    return page.root + quote(shown) + (link["rest"] or "")
