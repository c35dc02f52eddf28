"""A page as HTML for paper: everything unfolded, links made safe."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from lxml import html
from lxml.html import builder

from coursepress.document import nodes
from coursepress.read.words import Words
from coursepress.render import quizzes
from coursepress.render.html import HtmlRenderer, current_step
from coursepress.render.listings import Listings
from coursepress.render.paper import conventions, players

NOT_IN_OUTPUT, NOT_IN_SVG = "[not(ancestor::*[@class='cp-html'])]", "[not(ancestor-or-self::svg)]"
ANCHOR = "c1"  # the id of a page, and the prefix of each id in it. A book makes it c2, c3, ...
NOWHERE = "https://site.invalid/"  # stands for the site in links, until they are bound into a PDF
DARK_ONLY = ("#only-dark", "#gh-dark-mode-only")  # how the address of such an image ends
Tag = Any  # lxml's elements have no usable type


@dataclass(frozen=True)
class Article:
    """A page as the template print/page.html takes it."""

    url: str
    title: str  # for its running head too, so it says whether there are solutions
    address: str
    html: str
    ids: list[str]  # without the ANCHOR
    sections: list[tuple[str, str]]  # their ids and titles
    images: list[str]  # the site's files that it shows


class PaperRenderer(HtmlRenderer):
    """Renders one page for a handout or a book."""

    def __init__(self, page: nodes.Page, listings: Listings, site_url: str) -> None:
        super().__init__(page, listings)
        self._site_url, self._address = site_url, site_url and urljoin(site_url, page.url)

    def article(self, body: str, has_solutions: bool) -> Article:
        """`body` is what `body()` gave."""
        page = self.page
        # Any Markdown extension can add to the prose, so its links and folds are mended as HTML.
        root: Tag = html.fragment_fromstring(body, create_parent="div")
        drop_link_symbols(root)
        if not root.xpath("./h1"):
            root.insert(0, builder.H1(page.title))
        root.classes |= ["cp-solved"] * has_solutions
        unfold(root)
        conventions.run_in_titles(root)
        conventions.put_captions_above_tables(root)
        conventions.tie_numbers_to_names(root)
        players.replace_with_notices(root, page.words)
        images = _find_images(root, page)
        sections = [(node.get("id", ""), node.text_content()) for node in root.xpath("./h2")]
        named = root.xpath(f".//*[@id]{NOT_IN_OUTPUT}{NOT_IN_SVG}")
        ids = [node.get("id") for node in named]
        for node in named:
            node.set("id", f"{ANCHOR}-{node.get('id')}")
        _redirect_links(root, page, self._site_url, set(ids))
        title = titled(page.title, has_solutions, page.words)
        text = html.tostring(root, encoding="unicode")
        return Article(page.url, title, self._address, text, ids, sections, images)

    def node(self, node: nodes.Node) -> str:
        if isinstance(node, nodes.Quiz):
            return quizzes.static(node, self.render, self.page.words)
        return super().node(node)

    def figure(self, figure: nodes.Figure) -> str:
        picture, view = self.image(figure), figure.content
        caption = self.render(figure.children)
        if isinstance(view, nodes.LiveView):
            if steps := ", ".join(current_step(x, self.page.words) for x in view.sliders):
                caption += f"<span> ({re.sub('</?b>', '', steps)})</span>"
            if self._address:
                link = f'<a href="{escape(self._address)}#{figure.anchor}">'
                picture = f"{link}{picture}</a>"
                caption += f"<span> {link}{escape(self.page.words('Live view'))}</a></span>"
        return f'<figure id="{figure.anchor}">{picture}<figcaption>{caption}</figcaption></figure>'


def titled(title: str, has_solutions: bool, words: Words) -> str:
    return words("{title} (with solutions)", title=title) if has_solutions else title


def drop_link_symbols(root: Tag) -> None:
    """The ¶ after a heading, and the arrow after a footnote."""
    for link in [*root.find_class("headerlink"), *root.find_class("footnote-backref")]:
        link.drop_tree()


def unfold(root: Tag) -> None:
    for block in root.xpath(f".//details{NOT_IN_OUTPUT}"):
        block.tag = "div"
        block.classes.add("admonition")
        for summary in block.xpath("./summary"):
            summary.tag = "p"
            summary.classes.add("admonition-title")
    for tabs in root.find_class("tabbed-set"):
        labels = tabs.xpath("./div[@class='tabbed-labels']/label")
        blocks = tabs.xpath("./div[@class='tabbed-content']/div[@class='tabbed-block']")
        for label, block in zip(labels, blocks, strict=False):
            block.insert(0, label)
    for label in root.xpath(".//label[starts-with(@for, '__tabbed')]"):
        label.tag = "p"
        label.classes.add("tab-title")


def _redirect_links(root: Tag, page: nodes.Page, site_url: str, ids: set[str]) -> None:
    for link in root.xpath(f".//*[@href]{NOT_IN_SVG}"):
        target = page.resolve(link.get("href"))
        if target is None:
            if urlsplit(link.get("href")).scheme in ("", "file"):
                del link.attrib["href"]
            continue
        parts = urlsplit(target)
        if parts.query or parts.path != page.url:
            link.set("href", urljoin(site_url or NOWHERE, target))
        elif not parts.fragment or ids & {parts.fragment, unquote(parts.fragment)}:
            link.set("href", "#" + "-".join(filter(None, [ANCHOR, parts.fragment])))
        else:
            del link.attrib["href"]


def _find_images(root: Tag, page: nodes.Page) -> list[str]:
    files = []
    for image in root.xpath(".//img[@src]"):
        image.attrib.pop("loading", None)
        source = image.get("src")
        target = page.resolve(source)
        if source.endswith(DARK_ONLY):
            image.drop_tree()
        elif target is not None:
            image.set("src", target)
            files.append(unquote(urlsplit(target).path))
        elif not source.startswith("data:"):  # printing never waits for the network
            notice = page.words("[Image: {name}]", name=image.get("alt") or source)
            image.tag, image.text = "span", notice
            image.attrib.clear()
    return files
