"""Decide how each display of a page can be shown: in the page, in a frame, or not at all."""

import os
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, unquote

from coursepress.document.displays import Display
from coursepress.document.nodes import Page
from coursepress.document.scripted import template
from coursepress.render import libraries
from coursepress.render.trials import Findings, Trials

MOST_BYTES = 100_000  # compressed bytes of a display that stays in its page
MOST_CHARACTERS = 2_000_000  # characters of one that stays in its page, or is printed as text
ACTIVE = re.compile(
    r"""<(?:iframe|object|embed)\b|<script\b(?![^<>]*\stype=["']?(?:application/[\w+]*json|text/plain))
      | <style\b[^<]*?(?:@import|url\(["']?(?:https?:)?//)""",
    re.IGNORECASE | re.VERBOSE,
)
DIAGRAM = '<pre class="cp-diagram">'


@dataclass(frozen=True)
class Plan:
    """A display, and what the browser found if it had to be asked."""

    source: str
    html: str  # with the site's copies of its libraries
    files: dict[str, bytes]  # its media and those copies
    is_framed: bool  # it is a file of its own
    earlier: str = ""  # the displays above it, if it needs them
    loaded: dict[str, bytes] = field(default_factory=dict)  # the course's files, by address
    to_publish: dict[str, bytes] = field(default_factory=dict)  # those of them that the site lacks
    found: Findings = field(default_factory=Findings)
    still: bytes = b""

    @cached_property
    def is_active(self) -> bool:
        """Whether it has a script, a frame, or a style that loads something."""
        return bool(ACTIVE.search(self.html))

    @property
    def is_diagram(self) -> bool:
        return self.source.startswith(DIAGRAM)

    @property
    def wants_still(self) -> bool:
        return self.is_framed or bool(self.loaded)

    @property
    def has_failed(self) -> bool:
        """A script that lacked one of the site's files in its trial may well work on the site."""
        return bool(self.found.errors and not self.found.missing)

    @property
    def document(self) -> str:
        return template("frame", earlier=self.earlier, html=self.html)


class Planner:
    """Plans the displays of one build."""

    def __init__(self, course: Path, trials: Trials) -> None:
        self._course, self._trials = course, trials
        self._started: dict[str, tuple[Plan, str | None]] = {}

    def start(self, display: Display) -> tuple[Plan, str | None]:
        """The plan of a display by itself, and the key of its trial if it needs one."""
        source = display.html
        if source not in self._started:
            plan = Plan(source, source, {}, _is_large(source))
            html, copies = source, dict[str, bytes]()
            if plan.is_active:
                html, copies = libraries.with_copies(source, self._course)
            media = {x.file: x.data for x in display.files if x.file in source}  # not if withheld
            plan = Plan(source, html, media | copies, plan.is_framed or bool(copies))
            key = self._request_trial(plan) if plan.is_active or plan.is_framed else None
            self._started[source] = plan, key
        return self._started[source]

    def plans(self, displays: Sequence[Display], page: Page) -> Iterator[Plan]:
        """The plans of a page's displays. A script may use what an earlier one has left."""
        usable: list[Plan] = []
        for display in displays:
            plan, key = self.start(display)
            folder = (self._course / display.place[0]).parent
            if key:
                plan = self._with_findings(plan, key, page, folder)
            if plan.has_failed and not plan.found.remote and usable:
                plan = self._with_earlier(usable, plan, page, folder)
            is_apart = plan.found.remote or plan.has_failed or (plan.is_framed and plan.still)
            if not is_apart and (plan.is_active or "id=" in plan.html):
                usable.append(plan)
            yield plan

    def _with_earlier(self, earlier: list[Plan], alone: Plan, page: Page, folder: Path) -> Plan:
        """The plan of a display that failed alone, tried again below the earlier ones."""
        plan = replace(
            alone,
            earlier="".join(x.html for x in earlier),
            files={name: data for x in [*earlier, alone] for name, data in x.files.items()},
            loaded={name: data for x in [*earlier, alone] for name, data in x.loaded.items()},
            is_framed=any(x.is_framed for x in [*earlier, alone]),
        )
        plan = self._with_findings(plan, self._request_trial(plan), page, folder)
        if plan.is_framed and not (plan.still or plan.found.remote):  # it may draw out of its frame
            return replace(alone, is_framed=True)
        return plan

    def _with_findings(self, plan: Plan, key: str, page: Page, folder: Path) -> Plan:
        """A plan with its findings. If it asks for the course's files, it is tried with them."""
        found, still = self._trials.result(key)
        loaded, to_publish = {}, {}
        for address in found.missing:
            path = unquote(page.resolve(quote(address)) or "")
            in_docs, near = self._course / "docs" / path, Path(os.path.realpath(folder / address))
            if os.path.isfile(in_docs):
                loaded[address] = in_docs.read_bytes()
            elif near.is_relative_to(folder.resolve()) and os.path.isfile(near):
                loaded[address] = to_publish[path] = near.read_bytes()
        if not loaded:
            return replace(plan, found=found, still=still)
        plan = replace(plan, loaded=plan.loaded | loaded, to_publish=plan.to_publish | to_publish)
        return self._with_findings(plan, self._request_trial(plan), page, folder)

    def _request_trial(self, plan: Plan) -> str:
        return self._trials.request(plan.document, plan.files | plan.loaded, plan.wants_still)


def _is_large(html: str) -> bool:
    if len(html) > MOST_CHARACTERS:
        return True
    return len(html) > MOST_BYTES and len(zlib.compress(html.encode(errors="replace"))) > MOST_BYTES
