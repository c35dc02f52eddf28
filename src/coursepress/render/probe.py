"""Try a display in the browser, with no network, and note what it asks for and what it logs."""

import asyncio
import io
import mimetypes
import posixpath
from collections.abc import Mapping
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from PIL import Image, ImageChops

from coursepress.render.assets import FOLDER, WEB
from coursepress.render.browser import Browser
from coursepress.render.libraries import SITE
from coursepress.render.trials import Findings

if TYPE_CHECKING:
    from playwright import async_api

SECONDS_TO_TRY = 60
AT_A_TIME = 2
# The probe answers for this address itself. It is deep, so that no `../` reaches the top.
TOP = "https://site.invalid/"
FOLDERS = "/_" * 20 + "/"
PAGE = TOP + FOLDERS[1:]
WIDTH, HEIGHT, LARGEST, MARGIN, SCALE = 720, 480, 1400, 8, 2  # in the page's pixels


class Probe:
    """Tries each display in a tab of its own."""

    def __init__(self, browser: Browser) -> None:
        self._browser, self._free_tabs = browser, asyncio.Semaphore(AT_A_TIME)

    async def run(
        self, document: str, files: Mapping[str, bytes], wants_still: bool
    ) -> tuple[Findings, bytes]:
        """What a document does that has only these files of the site, and its still as a PNG."""
        chromium = await self._browser.started()
        async with self._free_tabs:
            visit = _Visit(document.replace(SITE, TOP), files)
            return await self._browser.within(SECONDS_TO_TRY, visit.make(chromium, wants_still))


class _Visit:
    def __init__(self, document: str, files: Mapping[str, bytes]) -> None:
        self._document, self._files = document, files
        self._remote: set[str] = set()
        self._missing: set[str] = set()
        self._errors: list[str] = []

    async def make(self, chromium: async_api.Browser, wants_still: bool) -> tuple[Findings, bytes]:
        async with await chromium.new_context(
            offline=True,
            service_workers="block",
            viewport={"width": WIDTH, "height": HEIGHT},
            device_scale_factor=SCALE,
        ) as context:
            await context.route("**/*", self._answer)
            await context.route_web_socket("**/*", lambda socket: self._remote.add(socket.url))
            await context.add_init_script(path=WEB / "display/probe.js")
            page = await context.new_page()
            page.on("pageerror", lambda error: self._errors.append(error.message))
            page.on("console", self._logged)
            await page.goto(PAGE, timeout=0)
            draws_late = await page.evaluate("coursepressSettled()")
            still, size = b"", (0, 0)
            if (wants_still or draws_late) and not (self._remote or self._errors):
                still, size = _cropped(await _screenshot(page))
            found = Findings(sorted(self._remote), sorted(self._missing), self._errors[:20], size)
            return found, still

    async def _answer(self, route: async_api.Route) -> None:
        request = route.request
        url, path = request.url, unquote(urlsplit(request.url).path)
        if url == PAGE:
            return await route.fulfill(body=self._document, content_type="text/html")
        if not url.startswith(TOP):
            self._remote.add(url)
            return await route.abort()
        published = "".join(path.partition(FOLDER)[1:])
        name = published or (posixpath.relpath(path, FOLDERS) if path.startswith("/_/") else path)
        if name in self._files:
            kind = mimetypes.guess_type(name)[0]
            return await route.fulfill(body=self._files[name], content_type=kind)
        is_in_frame = request.is_navigation_request() or request.frame.parent_frame
        is_media = request.resource_type in ("image", "media")  # left to document/media.py
        if published:
            self._errors.append(f"the site has no copy of {name.removeprefix(FOLDER + '/')}")
        elif is_in_frame or not is_media:
            self._missing.add(name)
        return await route.abort()

    def _logged(self, message: async_api.ConsoleMessage) -> None:
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self._errors.append(message.text)


async def _screenshot(page: async_api.Page) -> bytes:
    width, height = (min(x, LARGEST) for x in await page.evaluate("coursepressPose()"))
    clip: async_api.FloatRect = {"x": 0, "y": 0, "width": width, "height": height}
    return await page.screenshot(full_page=True, clip=clip, animations="disabled", timeout=0)


def _cropped(png: bytes) -> tuple[bytes, tuple[int, int]]:
    """A screenshot without the white around it, and its size on the page. A blank one has none."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    if not (box := ImageChops.invert(picture).getbbox()):
        return b"", (0, 0)
    margin, content = MARGIN * SCALE, picture.crop(box)
    framed = Image.new("RGB", (content.width + 2 * margin, content.height + 2 * margin), "white")
    framed.paste(content, (margin, margin))
    framed.save(file := io.BytesIO(), "png")
    return file.getvalue(), (framed.width // SCALE, framed.height // SCALE)
