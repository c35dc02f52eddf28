"""Give a display new ids where an earlier one has the same, as two examples' diagrams do."""

import itertools
import re

ID = re.compile(r"""<[a-zA-Z][^<>]*?\sid=["']([^\W\d][\w-]*)["']""")
RANDOM = re.compile(r"[0-9a-f]{32}")  # Matplotlib's player also has it in its scripts' variables
# An id in a selector or a link, in an attribute, or as a string in a script.
REFERENCE = re.compile(
    r"""(?P<before>(?<![&/])\#
          | \s(?:id|for|list|form|headers|aria-\w+)=["'] | getElementById\(\s*["'`]
          | (?<!=)(?P<quote>["'`]))
        (?P<id>[^\W\d][\w-]*+)(?(quote)(?=(?P=quote)))""",
    re.VERBOSE,
)


class UniqueIds:
    """The ids of the displays on one page."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._names: dict[str, str] = {}  # a later display may refer to an earlier one's element
        self._suffixes: dict[str, str] = {}  # for the random parts of ids

    def add(self, html: str) -> None:
        """Take the next display, which `renamed` then serves."""
        self._suffixes = {}
        for old in dict.fromkeys(ID.findall(html)):
            names = (f"{old}_{n}" for n in itertools.count(2))
            new = next(x for x in itertools.chain([old], names) if x not in self._taken)
            self._taken.add(new)
            self._names.pop(old, None)
            if new != old and (random := RANDOM.search(old)):
                self._suffixes[random[0]] = new.removeprefix(old)
            elif new != old:
                self._names[old] = new

    def renamed(self, html: str) -> str:
        """A part of the last display, with its new ids wherever it gives or uses them."""
        for random, suffix in self._suffixes.items():
            html = html.replace(random, random + suffix)
        return REFERENCE.sub(self._reference, html) if self._names else html

    def _reference(self, match: re.Match[str]) -> str:
        name = match["id"]
        if match["quote"] and name.isalpha():  # such as "canvas", which may mean anything
            return match[0]
        return match["before"] + self._names.get(name, name)
