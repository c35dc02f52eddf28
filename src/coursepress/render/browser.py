"""One Chromium, on a thread of its own, started when something is first asked of it."""

import asyncio
import contextlib
import os
import re
import shutil
import threading
from collections.abc import Awaitable, Coroutine
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coursepress.faults import CourseError
from coursepress.render.assets import MATHS_FONT, WEB

if TYPE_CHECKING:  # importing it takes 60 ms, which stored handouts can spare
    from playwright import async_api

PROGRAMS = [
    "chromium-headless-shell",  # it has no windows to set up, so it is the quickest
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
]
FLAGS = [
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card
    "--allow-file-access-from-files",
    "--font-render-hinting=none",
    "--disable-gpu",  # so that stills do not depend on one
    "--js-flags=--no-enable-lazy-source-positions",  # or V8 parses plotly.js twice
    # An address bar that nobody sees costs more than printing a handout. This list replaces
    # Playwright's own, so it also names the features that call other hosts.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,AimEnabled,"
    "SpareRendererForSitePerProcess,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,"
    "PreconnectToSearch",
]
ADVICE = "Install Chromium, Chrome or Edge, or name its program in COURSEPRESS_BROWSER."
SECONDS_TO_START = 60
BROWSER_OUTPUT = re.compile(r"\[pid=\d+\]\[(?:err|out)\] (.+)")  # in Playwright's log of a launch


class BrowserError(Exception):
    """The browser failed at some work, ended, or did not answer in time."""


def programs() -> list[str | None]:
    """The browsers to try, in order. None lets Playwright look for one that it installed."""
    if named := os.environ.get("COURSEPRESS_BROWSER"):
        return [shutil.which(named) or named]
    return [*filter(None, map(shutil.which, PROGRAMS)), None]


class Browser:
    """The first of the machine's browsers that starts and can read the files in `folder`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loop = asyncio.new_event_loop()
        self._loop.set_exception_handler(lambda *_: None)  # whoever waits gets the error
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._work: list[Future[Any]] = []
        self._launch: asyncio.Task[async_api.Browser] | None = None
        self._driver: async_api.Playwright | None = None
        self._ended = asyncio.Event()
        self._first_page: async_api.Page | None = None
        self.program: str | None = None

    def submit[T](self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Start some work on the browser's thread."""
        self._work.append(asyncio.run_coroutine_threadsafe(work, self._loop))
        return self._work[-1]

    def start(self) -> None:
        """Get ready ahead of any work. Only work that needs the browser hears of a failure."""
        self.submit(self.started())

    async def started(self) -> async_api.Browser:
        self._launch = self._launch or asyncio.create_task(self._start())
        return await asyncio.shield(self._launch)

    async def within[T](self, seconds: float, work: Awaitable[T]) -> T:
        """Wait for some work. Playwright alone may wait for ever if the browser dies."""
        from playwright.async_api import Error

        task, ended = asyncio.ensure_future(work), asyncio.create_task(self._ended.wait())
        try:
            await asyncio.wait([task, ended], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            raise BrowserError("it ended" if ended.done() else f"no answer in {seconds:g} s")
        except Error as error:
            said = list(dict.fromkeys(BROWSER_OUTPUT.findall(error.message)))[-3:]
            raise BrowserError(" ".join(said) or error.message.partition("\n")[0]) from None
        finally:
            task.cancel()
            ended.cancel()

    async def _start(self) -> async_api.Browser:
        from playwright.async_api import async_playwright

        self._driver = await asyncio.wait_for(async_playwright().start(), 60)
        failures = []
        for self.program in programs():
            self._ended = asyncio.Event()
            try:
                return await self.within(SECONDS_TO_START, self._launch_and_test(self._driver))
            except BrowserError as error:
                failures += [f"{self.program}: {error}"] if self.program else []
        causes = "; ".join(failures).rstrip(".") or "none was found"
        raise CourseError(f"The browser did not start: {causes}. {ADVICE}")

    async def _launch_and_test(self, driver: async_api.Playwright) -> async_api.Browser:
        browser = await driver.chromium.launch(executable_path=self.program, args=FLAGS)
        ended = self._ended
        browser.on("disconnected", lambda _: ended.set())
        # A snap starts, but it cannot see hidden folders, /tmp or most of the disk.
        self._first_page = page = await _open_still_page(browser)
        await page.evaluate(
            "urls => urls.forEach(checkReadable)", [MATHS_FONT.as_uri(), self._folder.as_uri()]
        )
        return browser

    async def still_page(self) -> async_api.Page:
        """web/still.html. The page that tested the browser serves first, which saves 0.2 s."""
        browser = await self.started()
        page, self._first_page = self._first_page, None
        return page or await _open_still_page(browser)

    def close(self) -> None:
        for work in self._work:
            work.cancel()
        with contextlib.suppress(Exception):  # Ctrl-C reaches the browser first
            self.submit(self._stop()).result(timeout=10)
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _stop(self) -> None:
        if self._launch:
            await asyncio.wait([self._launch])
        if self._driver:
            await self._driver.stop()


async def _open_still_page(browser: async_api.Browser) -> async_api.Page:
    # Plotly gives each draft of a 3D scene buffers of the window's size.
    page = await browser.new_page(viewport={"width": 16, "height": 16})
    await page.goto((WEB / "still.html").as_uri())
    return page


def working_program() -> str | None:
    """The program that a build in the working directory would use."""
    with contextlib.closing(Browser(Path.cwd())) as browser:
        browser.submit(browser.started()).result()
        return browser.program


if __name__ == "__main__":  # for set-up scripts
    try:
        working_program()
    except CourseError as error:
        raise SystemExit(str(error)) from None
