"""What each scripted display does in a browser: from the store, or else from render/probe.py."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from coursepress.faults import CourseError
from coursepress.render.background import Background
from coursepress.store import fingerprints
from coursepress.store.store import Store

if TYPE_CHECKING:
    from coursepress.render.probe import Probe

RECIPE = fingerprints.publisher("render/probe.py", "render/trials.py", "web/display/probe.js")


@dataclass(frozen=True)
class Findings:
    """What a display did with no network."""

    remote: list[str] = field(default_factory=list)  # the addresses on other hosts that it wanted
    missing: list[str] = field(default_factory=list)  # those on the site that it was not given
    errors: list[str] = field(default_factory=list)
    size: tuple[int, int] = (0, 0)  # of its still
    no_browser: str = ""  # why it could not be tried


class Trials:
    """The trials of one build. Those that are requested together run side by side."""

    def __init__(self, store: Store, background: Background) -> None:
        self._store, self._background = store, background
        self._known: dict[str, tuple[Findings, bytes]] = {}
        self._running: dict[str, Future[tuple[Findings, bytes]]] = {}

    @cached_property
    def _probe(self) -> Probe:
        from coursepress.render.probe import Probe  # with asyncio and Pillow

        return Probe(self._background.browser)

    def request(self, document: str, files: Mapping[str, bytes], wants_still: bool) -> str:
        """Start a trial, unless it is stored, and give its key."""
        key = self._store.key(RECIPE, document, wants_still, [*files], *files.values())
        if key in self._known or key in self._running:
            return key
        found, still = self._store.get_json("trials", key), self._store.get("displays", key)
        if found and still is not None:
            self._known[key] = Findings(**found), still
        else:
            work = self._probe.run(document, files, wants_still)
            self._running[key] = self._background.browser.submit(work)
        return key

    def result(self, key: str) -> tuple[Findings, bytes]:
        """The findings, and a still if the display shows anything and paper needs one."""
        if key not in self._known:
            self._known[key] = self._wait(key)
        return self._known[key]

    def _wait(self, key: str) -> tuple[Findings, bytes]:
        from coursepress.render.browser import BrowserError

        try:
            found, still = self._running[key].result()
        except BrowserError as error:  # neither is stored, since the machine may be to blame
            return Findings(errors=[f"the browser failed: {error}"]), b""
        except CourseError as error:
            return Findings(no_browser=str(error)), b""
        self._store.put("displays", key, still)
        self._store.put_json("trials", key, vars(found))
        return found, still
