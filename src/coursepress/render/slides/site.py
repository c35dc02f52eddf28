"""The decks of a site, and the scripts and styles that show them."""

import posixpath
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from coursepress.document.nodes import Page
from coursepress.document.offers import deck_file
from coursepress.faults import CourseError, Fault
from coursepress.read.settings import Settings
from coursepress.render import assets, links, npm, phrases
from coursepress.render.displays import Displays
from coursepress.render.listings import Listings
from coursepress.render.slides.html import SlideRenderer
from coursepress.render.staging import StagedSite
from coursepress.store import fingerprints
from coursepress.store.store import Store

# The other two are bundled in reveal.js, which does not carry their licences.
PACKAGES = {"reveal.js": "6.0.2", "fitty": "2.4.2", "marked": "17.0.5"}
REVEAL = ["dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js"]
OWN = ["deck.css", "content.css", "notes.css", "breaks.js", "wide.js", "fit.js", "deck.js"]
RECIPE = fingerprints.publisher("render/slides", "render/paper", "web/slides/deck.html")


class Decks:
    """Writes decks into the site of one language."""

    def __init__(
        self, store: Store, settings: Settings, listings: Listings, displays: Displays
    ) -> None:
        self._store, self._settings = store, settings
        self._listings, self._displays = listings, displays

    def write(self, pages: list[Page], others: list[Page], site: StagedSite) -> None:
        """Write a deck for each of `pages`. It must not take the address of any of `others`."""
        files = npm.cached("reveal", _fetch, PACKAGES, REVEAL)
        files |= {name: assets.WEB / "slides" / name for name in OWN}
        site.copy_into(f"{assets.FOLDER}/slides", files)
        for page in pages:
            path = deck_file(page)
            self._refuse_clash(page, path, others)
            site.write(path, self._deck(page, "../" * path.count("/")))
            # A display's script asks for these by an address that cannot be rewritten.
            for name, data in self._displays.files([page]).items():
                if not name.startswith(assets.FOLDER):
                    near = posixpath.relpath(name, page.resolve(".") or ".")
                    site.write(f"{posixpath.dirname(path)}/{near}", data)

    def _deck(self, page: Page, root: str) -> bytes:
        html = SlideRenderer(self._displays.on_screen(page), self._listings).body()
        fields: dict[str, Any] = {
            "root": root,
            "course": self._settings.name,
            "author": self._settings.author,
            "logo": self._settings.logo,
            "styles": self._settings.styles,
            "held": links.release_note(page, self._settings),
            "phrases": phrases.for_scripts(page.words),
        }

        def make() -> bytes:
            from coursepress.render.slides import deck  # with lxml, which a stored deck spares

            return deck.document(page, html, fields).encode()

        about = [page.url, page.title, page.slides, repr(page.words)]
        return self._store.get_or_make("decks", make, RECIPE, html, fields, about)

    def _refuse_clash(self, page: Page, path: str, others: list[Page]) -> None:
        addresses = (path, path.removesuffix("index.html"))
        taken = [x.source for x in others if unquote(x.url) in addresses]
        taken += [f"docs/{path}"] * (self._settings.docs_dir / path).is_file()
        if taken:
            message = f"the slides of {page.source} have this address. Rename one of the two."
            raise CourseError(Fault(taken[0], 1, message))


def _fetch(folder: Path) -> None:
    with npm.fetched(PACKAGES, "A deck of slides") as packages:
        for name in REVEAL:
            shutil.copy(packages / "reveal.js" / name, folder)
        npm.write_licences(PACKAGES, packages, folder)
