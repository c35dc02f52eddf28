"""Have the browser print one part of a PDF, without page numbers, or take it from the store."""

import asyncio
import json
import re
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2
import segno
from lxml import html

from coursepress.faults import CourseError
from coursepress.read.settings import Settings
from coursepress.render import font
from coursepress.render.assets import TEXT_FONTS, WEB
from coursepress.render.browser import Browser, BrowserError
from coursepress.render.paper.article import ANCHOR, NOWHERE
from coursepress.store import fingerprints
from coursepress.store.store import Store

if TYPE_CHECKING:
    from playwright import async_api

SECONDS_TO_PRINT = 600
SHOWN_SETTINGS = ["name", "description", "author", "site_url", "paper"]


@dataclass(frozen=True)
class Sheets:
    """Something to print. `content` is for the template print/page.html."""

    key: str
    content: dict[str, Any]


@dataclass(frozen=True)
class Printout:
    """Some sheets as a PDF."""

    pdf: bytes
    pages: int
    lacking: list[str]  # the characters that it shows as empty boxes


class SheetPrinter:
    """Prints the same sheets only once, whichever PDFs they go into."""

    def __init__(self, folder: Path, store: Store, settings: Settings, browser: Browser) -> None:
        self._folder, self._store, self._browser = folder, store, browser
        self._words = words = settings.words
        self._shown = {name: getattr(settings, name) for name in SHOWN_SETTINGS}
        self._shown |= {"language": words.language, "direction": words.direction}
        self._shown["copyright"] = _as_text(settings.copyright)
        # A logo on another host is left out, since printing never waits for the network.
        logo = settings.logo.lstrip("/")
        self._shown["logo"] = logo if (folder / logo).is_file() else ""
        recipe = fingerprints.publisher(
            "render/paper", "render/font.py", "web/print", "web/maths.css", "web/displays.css"
        )
        self._recipe = recipe, self._shown, words.phrases, fingerprints.content(folder / logo)
        self._free_pages = asyncio.Semaphore(settings.jobs)
        self._templates = jinja2.Environment(loader=jinja2.FileSystemLoader(WEB), autoescape=True)
        self._started: dict[str, Future[Printout]] = {}

    def sheets(self, *images: str, **content: object) -> Sheets:
        """`images` are the site's files that the content shows."""
        digests = [fingerprints.content(self._folder / file) for file in images]
        return Sheets(self._store.key(*self._recipe, content, digests), self._shown | content)

    def start(self, sheets: Sheets) -> Future[Printout]:
        if sheets.key not in self._started:
            self._started[sheets.key] = self._browser.submit(self._printout(sheets))
        return self._started[sheets.key]

    async def _printout(self, sheets: Sheets) -> Printout:
        from pikepdf import PdfError  # stored PDFs need no pikepdf

        from coursepress.render.paper import binding, tags

        if pdf := self._store.get("sheets", sheets.key):
            return Printout(pdf, binding.count_pages(pdf), [])
        pdf, lacking = await self._print(sheets)
        try:
            pdf = tags.tidied(pdf)
        except PdfError as error:
            cause = str(error).rpartition(": ")[2]
            raise CourseError(f"The browser printed a damaged PDF: {cause}") from None
        if not lacking:  # or it would keep its empty boxes once the font is installed
            self._store.put("sheets", sheets.key, pdf)
        return Printout(pdf, binding.count_pages(pdf), lacking)

    async def _print(self, sheets: Sheets) -> tuple[bytes, list[str]]:
        source = self._folder / f".{sheets.key}.html"
        maths = source.with_suffix(".ttf")
        text = self._templates.get_template("print/page.html").render(
            sheets.content,
            anchor=ANCHOR,
            nowhere=NOWHERE,
            fonts={"maths": maths.as_uri(), "text": TEXT_FONTS.as_uri()},
            words=self._words,
            qr=partial(_qr_code, title=self._words("QR code of the address")),
            quoted=_css_string,
        )
        chromium = await self._browser.started()
        async with self._free_pages:
            try:
                source.write_text(text, "utf-8")
                maths.write_bytes(font.whole(self._store))
                return await self._browser.within(SECONDS_TO_PRINT, _as_pdf(chromium, source))
            except BrowserError as error:
                raise CourseError(f"The browser could not print: {error}") from None
            finally:
                source.unlink(missing_ok=True)
                maths.unlink(missing_ok=True)


async def _as_pdf(chromium: async_api.Browser, source: Path) -> tuple[bytes, list[str]]:
    page = await chromium.new_page(offline=True)
    await page.emulate_media(media="print")
    await page.goto(source.as_uri(), timeout=0)
    await page.evaluate("fitToPaper()")
    pdf = await page.pdf(
        prefer_css_page_size=True, print_background=True, outline=True, tagged=True
    )
    lacking = await page.evaluate("lackingGlyphs()")
    await page.close()
    return pdf, lacking


def _qr_code(address: str, title: str) -> str:
    code = segno.make_qr(address)
    return code.svg_inline(omitsize=True, border=0, title=title)


def _as_text(markup: str) -> str:
    """A page's margin takes only text."""
    root = html.fragment_fromstring(re.sub(r"(?i)(?=<(?:br|/?p|/?div)\b)", " ", markup), "div")
    return " ".join("".join(root.xpath(".//text()[not(parent::script or parent::style)]")).split())


def _css_string(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False).replace("<", "\\3c ")
