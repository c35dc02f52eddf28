"""The HTML of each page, for inside the theme: its body, and the links to all that it offers."""

from dataclasses import dataclass

from coursepress.document.answers import has_answers
from coursepress.document.nodes import Page
from coursepress.read.settings import Settings
from coursepress.render import links, phrases, progress
from coursepress.render.displays import Displays
from coursepress.render.downloads import Downloads
from coursepress.render.html import Hide, HtmlRenderer
from coursepress.render.labs.site import Labs
from coursepress.render.listings import Listings
from coursepress.render.tasks.site import Tasks


@dataclass
class Contents:
    """The published pages of one language, and what has been made for them."""

    pages: list[Page]
    settings: Settings
    displays: Displays
    listings: Listings
    tasks: Tasks
    labs: Labs
    downloads: dict[str, Downloads]  # by example

    @property
    def chapters(self) -> list[Page]:
        """The pages of which this build makes handouts."""
        return [page for page in self.pages if self.settings.handouts and page.is_printed]

    def body(self, page: Page) -> str:
        return HtmlRenderer(self.displays.on_screen(page), self.listings).body()

    def content(self, page: Page, hide: Hide) -> str:
        page, settings = self.displays.on_screen(page), self.settings
        html = HtmlRenderer(page, self.listings, hide, self.tasks).body()
        scripts = phrases.for_scripts(page.words)
        if page.notebook_of:
            downloads = self.downloads[page.notebook_of]
            how = f'<div class="cp-note">{downloads.note_as_html}</div>'
            offers = links.to_downloads(page, list(downloads.files))
            row = links.row(links.to_lessons(page, self.pages) + offers)
            html = links.under_title(html, row + how + scripts)
            return f'<div class="jupyter-wrapper"><div class="jp-Notebook">{html}</div></div>'
        if settings.handouts and page.name.removeprefix(settings.folder) in links.LISTS_OF_HANDOUTS:
            html += hide(links.list_of_handouts(page, settings, self.pages), "")
        if page.url.removesuffix("index.html") in (settings.folder, "./"):
            html += hide(progress.table(page, self.pages, self.tasks.id), "")
        offers = self.labs.links(page) + links.to_notebooks(page, settings)
        if settings.handouts and page.is_printed:
            offers += links.to_handouts(page, page.name, has_answers(page))
        offers += links.to_deck(page, page, settings)
        top = links.row(offers) + links.release_note(page, settings) + scripts
        return links.under_title(html, top and hide(top, ""))
