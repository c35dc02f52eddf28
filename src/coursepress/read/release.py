"""When a page and its answers are published: `publish` and `solutions` in its front matter."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import get_close_matches
from typing import Any

from coursepress.faults import Fault

NEVER, ALWAYS = date.max, date.min
KEYS = ("publish", "solutions")
FRONT_MATTER = re.compile(
    r"(?s)\s*(?:<!--.*?-->\s*)*---[ \t]*\n(.*?\n)(?:[ \t]*\n[ \t]*\n|---|\.\.\.|\Z)"
)
KEY = re.compile(r"""(?m)^[ \t]*["']?(\w+)["']?[ \t]*[:=]""")
UNREAD = (
    'this setting is not read. Front matter is valid YAML, with real dates, between two "---" '
    "lines at the very top of the page."
)


@dataclass(frozen=True)
class Release:
    """The first day on which a build publishes a page, and its answers."""

    page: date = ALWAYS
    answers: date = ALWAYS


def day_of(setting: object) -> date | None:
    """What `true`, `false` or a date means, or None for anything else."""
    if isinstance(setting, bool):
        return ALWAYS if setting else NEVER
    if isinstance(setting, date | str) and re.fullmatch(r"\d{4}-\d\d-\d\d", str(setting)):
        with suppress(ValueError):
            return date.fromisoformat(str(setting))
    return None


def read(
    path: str, text: str, settings: Mapping[Any, object], answers: date
) -> tuple[Release, list[Fault]]:
    """`settings` is the page's front matter as it was parsed, and `answers` the course's default.

    MkDocs takes front matter that it cannot parse for text, so a mistake there would publish all.
    """
    front = FRONT_MATTER.match(text)
    keys = list(KEY.finditer(text, *front.span(1))) if front else []
    keys = [key for key in keys if not (settings and key[0][0].isspace())]  # not nested ones
    lines = {key[1]: text.count("\n", 0, key.start()) + 1 for key in keys}
    days = {key: day_of(settings[key]) for key in KEYS if key in settings}
    problems = {key: UNREAD for key in (*KEYS, "slides") if key in lines and key not in settings}
    problems |= {
        key: f'cannot read "{key}: {settings[key]}". Write true, false or a date, as in 2027-03-01.'
        for key, day in days.items()
        if not day
    }
    for key, value in settings.items():
        meant = get_close_matches(str(key).lower(), KEYS, cutoff=0.85) if key not in KEYS else []
        # Other plugins read the date in "published".
        if meant and (value is False or (day_of(value) and key != "published")):
            problems[key] = f'"{key}" is not a setting. Did you mean "{meant[0]}"?'
    if not isinstance(settings.get("handout", True), bool | None):
        problems["handout"] = f'cannot read "handout: {settings["handout"]}". Write true or false.'
    if not isinstance(slides := settings.get("slides", True), bool) and slides != "only":
        problems["slides"] = f'cannot read "slides: {slides}". Write true, false or only.'
    release = Release(days.get("publish") or ALWAYS, days.get("solutions") or answers)
    return release, [Fault(path, lines.get(key, 1), message) for key, message in problems.items()]
