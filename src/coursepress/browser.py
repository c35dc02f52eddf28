"""One Chromium, on a thread of its own, started when something is first asked of it."""

import asyncio
import contextlib
import os
import shutil
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, TypeVar

from coursepress.faults import CourseError

if TYPE_CHECKING:
    from playwright import async_api

T = TypeVar("T")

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


def executable() -> str | None:
    """The browser's program, or None to let Playwright look for one that it installed."""
    if named := os.environ.get("COURSEPRESS_BROWSER"):
        return shutil.which(named) or named
    return next(filter(None, map(shutil.which, PROGRAMS)), None)


class Browser:
    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._launch: asyncio.Task[async_api.Browser] | None = None
        self._driver: async_api.Playwright | None = None

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Start some work on the browser's thread."""
        if not self._loop:
            self._loop = asyncio.new_event_loop()
            self._loop.set_exception_handler(lambda *_: None)  # whoever waits gets the error
            threading.Thread(target=self._loop.run_forever, daemon=True).start()
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    async def started(self) -> "async_api.Browser":
        self._launch = self._launch or asyncio.create_task(self._start())
        return await asyncio.shield(self._launch)

    async def _start(self) -> "async_api.Browser":
        from playwright.async_api import Error, async_playwright

        self._driver = await async_playwright().start()
        program = executable()
        try:
            return await self._driver.chromium.launch(executable_path=program, args=FLAGS)
        except Error as error:
            cause = error.message.splitlines()[0] if program else "none was found"
            raise CourseError(f"The browser did not start: {cause}. {ADVICE}") from None

    def close(self) -> None:
        if self._loop:
            with contextlib.suppress(Exception):  # Ctrl-C reaches the browser first
                self.submit(self._stop()).result(timeout=10)
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._loop = None

    async def _stop(self) -> None:
        for task in asyncio.all_tasks():
            if "/coursepress/" in task.get_coro().cr_code.co_filename and task not in (  # type: ignore[union-attr]
                asyncio.current_task(),
                self._launch,
            ):
                task.cancel()
        if self._launch:
            await asyncio.wait([self._launch])
        if self._driver:
            await self._driver.stop()


if __name__ == "__main__":  # for set-up scripts: is there a browser?
    if not executable():
        from playwright.sync_api import sync_playwright

        with sync_playwright() as playwright:
            found = os.path.exists(playwright.chromium.executable_path)
        raise SystemExit(not found)
