"""The works that a course can cite, from its BibTeX file."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote, unquote

from coursepress.faults import CourseError, Fault, MarkupError, not_utf8
from coursepress.read.words import Words

WEB_ADDRESS = re.compile(r"https?://[^\s{}]+")


@dataclass(frozen=True)
class Work:
    """What may be published of an entry, as plain text. JSON can hold it."""

    key: str
    names: list[str]  # the family names of its authors, or else of its editors
    given_names: list[str]  # one for each of those; a corporate author's is empty
    has_others: bool  # the list ends with "and others"
    is_edited: bool
    year: str  # "1965", or "1965a" where two would cite alike; with no date, "" or "-a"
    title: str
    container: str  # the journal, book or website that it is in
    volume: str
    number: str
    pages: str
    publisher: str
    link: str

    @property
    def cited_names(self) -> list[str]:
        """Those that a citation gives. The title stands in for a missing author."""
        return (self.names[:1] if self.is_et_al else self.names) or [self.title]

    @property
    def is_et_al(self) -> bool:
        return self.has_others or len(self.names) > 2

    @property
    def order(self) -> tuple[object, ...]:
        """Its place in a list of works."""
        names = [_unaccented(name) for name in self.cited_names]
        return names, self.is_et_al, self.year, _unaccented(self.title), self.key

    def names_in(self, words: Words) -> str:
        """Such as "Minsky and Papert", in the course's language."""
        first, *second = self.cited_names
        if self.is_et_al:
            return words("{name} et al.", name=first)
        return words("{first} and {second}", first=first, second=second[0]) if second else first

    def year_in(self, words: Words) -> str:
        return words("n.d.") + self.year if self.year[:1] in ("", "-") else self.year


def read(root: Path, path: str) -> dict[str, Work]:
    """The works by key. `path` is relative to the course's `root`."""
    from coursepress.read import bibtex

    try:
        text = (root / path).read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CourseError(not_utf8(path, error)) from None
    except OSError as error:
        message = f"cannot read this bibliography: {error.strerror}."
        raise CourseError(Fault(path, 1, message)) from None

    entries: dict[str, bibtex.Entry] = {}
    works, faults = [], []
    for entry in bibtex.entries(unicodedata.normalize("NFC", text), path):
        if (first := entries.setdefault(entry.key, entry)) is not entry:
            message = f'the key "{entry.key}" is used on line {first.line} too. Rename one.'
            faults.append(Fault(path, entry.line, message))
    for entry in entries.values():
        parent = entries.get(entry.fields.get("crossref", ""))
        inherited = {"booktitle": parent.fields.get("title", "")} | parent.fields if parent else {}
        try:
            works.append(_work(entry.key, inherited | entry.fields))
        except MarkupError as error:
            faults.append(Fault(path, entry.line, str(error)))
    if faults:
        raise CourseError(*faults)
    return _told_apart(works)


def _work(key: str, fields: Mapping[str, str]) -> Work:
    from coursepress.read import bibtex

    def first(*names: str) -> str:
        return next((bibtex.plain(fields[name]) for name in names if name in fields), "")

    people = list(bibtex.people(fields.get("author") or fields.get("editor", "")))
    named = [person for person in people if person != ("others", "")]
    container = first("journal", "journaltitle", "booktitle", "howpublished")
    return Work(
        key=key,
        names=[family for family, _ in named],
        given_names=[given for _, given in named],
        has_others=0 < len(named) < len(people),
        is_edited=bool(named) and "author" not in fields,
        year=first("year") or re.sub(r"^(\d{4})\b.*", r"\1", first("date")),
        title=": ".join(filter(None, [first("title"), first("subtitle")])) or key,
        container="" if WEB_ADDRESS.fullmatch(container) else container,
        volume=first("volume"),
        number=first("number", "issue"),
        pages=re.sub(r"(?<=\d) ?[-–] ?(?=\d)", "–", first("pages")),
        publisher=first("publisher", "school", "institution", "organization"),
        link=_link(fields),
    )


def _link(fields: Mapping[str, str]) -> str:
    """The DOI, or else an address on the web. One of any other kind may name a private file."""

    def verbatim(*names: str) -> str:
        return re.sub(r"\\(?=\W|_)|[{}]", "", " ".join(fields.get(x, "") for x in names)).strip()

    if doi := re.search(r"10\.\d+/\S+", unquote(verbatim("doi"))):
        return "https://doi.org/" + quote(doi[0], safe="/:;()")
    if address := WEB_ADDRESS.search(verbatim("url", "howpublished")):
        return address[0]
    if "arxiv" in verbatim("eprinttype", "archiveprefix").lower() and "eprint" in fields:
        return "https://arxiv.org/abs/" + quote(verbatim("eprint"))
    return ""


def _told_apart(works: list[Work]) -> dict[str, Work]:
    """Add a letter to the years of works that would cite alike, in the order of their titles."""
    alike = defaultdict(list)
    for work in sorted(works, key=lambda work: work.order):
        alike[*work.cited_names, work.is_et_al, work.year].append(work)
    return {
        work.key: replace(work, year=(work.year or "-") + _letters(n)) if group[1:] else work
        for group in alike.values()
        for n, work in enumerate(group)
    }


def _letters(index: int) -> str:
    """a to z, and then za, zb and so on, which sort in that order."""
    return "z" * (index // 26) + chr(ord("a") + index % 26)


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(x for x in letters if not unicodedata.combining(x))
