"""Which pages are printed, and under which names."""

import re
from typing import NamedTuple

BOOK = "course"
EXERCISE = re.compile(r'<(?:div|details) class="[^"]*\bexercise\b')
SOLUTION = re.compile(r'<(?:div|details) class="[^"]*\bsolution\b')


class Chapter(NamedTuple):
    """A page that gets a handout."""

    path: str  # of its Markdown, for faults
    name: str  # its path under docs/, without the suffix
    url: str  # from the top of the site
    title: str
    html: str

    @property
    def has_solutions(self) -> bool:
        return bool(SOLUTION.search(self.html))


def file_name(name: str, solutions: bool) -> str:
    return f"handouts/{name}{'-solutions' * solutions}.pdf"
