"""A course's settings: where they are, what they say, and on which line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from coursepress.faults import Fault
from coursepress.read.bibliography import Work
from coursepress.read.words import Words

SETTINGS = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")


@dataclass(frozen=True)
class Settings:
    """What the pipeline needs to know of mkdocs.yml and of the command."""

    site_dir: Path
    docs_dir: Path
    name: str
    description: str
    author: str
    copyright: str  # HTML
    logo: str  # its path in the site
    styles: list[str]  # the addresses in the site of the course's own style sheets
    words: Words
    folder: str  # of this language in the site, such as fr/
    works: Mapping[str, Work] | None
    site_url: str
    repo_url: str
    branch: str  # of that repository, if this very site is about to be pushed there
    directory_urls: bool
    handouts: bool
    slides: bool  # for each lesson that does not say otherwise
    paper: str
    share: list[str]
    jobs: int
    timeout: float
    solutions: date  # the day on which answers are released, unless a page names another
    today: date
    shows_all: bool  # for the teacher and the preview, whatever is held back


def fault_in(settings: Path, message: str, keys: list[str]) -> Fault:
    """A fault at the last of some nested keys that the file has."""
    text, position = settings.read_text("utf-8", "replace"), 0
    for key in keys:
        found = re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(key)}(?![\w-])", re.MULTILINE)
        if match := found.search(text, text.rfind("\n", 0, position) + 1):
            position = match.start()
    return Fault(settings.name, text.count("\n", 0, position) + 1, message)
