"""Keep what is withheld out of the lists and excerpts that Material's blog makes."""

import re
from collections.abc import Callable
from functools import partial
from html import escape, unescape
from typing import Any
from urllib.parse import urljoin, urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from coursepress.host import navigation
from coursepress.host.theme import material_plugins

TITLE = re.compile(r"(?s)\A\s*<h[12]\b.*?</h[12]>")
ADDRESS = re.compile(r'(\s(?:href|src|poster)=")([^"]*)')


def hold_posts(config: MkDocsConfig, is_held: Callable[[Page], bool]) -> None:
    """The blog takes a held post for a draft, so it makes no category, year or author page for it.

    MkDocs still converts the post, for its faults and labels. The blog has no public way to say so.
    """

    def is_excluded(blog: Any, post: Page) -> bool:
        is_draft: bool = type(blog)._is_excluded(blog, post)
        if is_held(post) and not is_draft:
            post.file.inclusion = InclusionLevel.NOT_IN_NAV
        return is_draft or is_held(post)

    for blog in material_plugins(config, "blog"):
        blog._is_excluded = partial(is_excluded, blog)


def remove_links(pages: list[Page], unpublished: list[Page]) -> None:
    """The `links` in a post's front matter would show the titles of unpublished pages."""
    urls = {page.url for page in unpublished}
    for page in pages:
        if links := getattr(page, "config", {}).get("links"):
            links.items = navigation.without(
                links.items, lambda x: x.is_link and x.url.partition("#")[0] in urls
            )


def mend_excerpts(
    context: Any,
    view: Page,
    config: MkDocsConfig,
    content: Callable[[Page, str], tuple[str, str] | None],
) -> None:
    """The blog converts each post again. `content` gives the published HTML instead, if any."""
    if not (context.get("posts") and (blogs := material_plugins(config, "blog"))):
        return
    separators = [blog.config["post_excerpt_separator"] for blog in blogs]
    posts = [(x, content(x.post, "".join(TITLE.findall(x.content)))) for x in context["posts"]]
    context["posts"] = [excerpt for excerpt, published in posts if published]
    for excerpt, published in posts:
        title, html = published or ("", "")
        start = re.split("|".join(map(re.escape, separators)), html)[0]
        start = re.sub(r"(?s)\A\s*<h1\b.*?</h1>", "", start)
        start = re.sub(r"(</?h)([2-5])\b", lambda tag: f"{tag[1]}{int(tag[2]) + 1}", start)
        excerpt.content = title + _moved(start, excerpt.post, view)


def _moved(html: str, post: Page, view: Page) -> str:
    """A post's HTML with addresses that hold in another page."""

    def move(match: re.Match[str]) -> str:
        address = unescape(match[2])
        if urlsplit(address).scheme or address.startswith("/"):
            return match[0]
        path, mark, fragment = urljoin(post.url, address).partition("#")
        return match[1] + escape(get_relative_url(path, view.url) + mark + fragment)

    return ADDRESS.sub(move, html)
