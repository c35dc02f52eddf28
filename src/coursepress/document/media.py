"""Find the images, audio and video beside an example that its prose or its HTML shows."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from markdown.extensions.attr_list import get_attrs_and_remainder

from coursepress import progress
from coursepress.document.nodes import Image
from coursepress.document.pictures import file_for
from coursepress.faults import Fault, MarkupError, PlaceOf
from coursepress.read import quoted
from coursepress.read.spans import Edit, edited

SUFFIXES = {
    *(".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    *(".aac", ".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav"),
    *(".m4v", ".mov", ".mp4", ".ogv", ".webm", ".vtt"),
}
TAG = re.compile(r"""<(?:img|audio|video|source|track)\s(?:[^<>"']++|"[^"]*+"|'[^']*+')*+>""", re.I)
ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
IN_SRCSET = re.compile(r"(?:^|,)\s*([^\s,]+)")
TARGET = r"""(?:<(?P<spaced>[^<>\n]+)>|(?P<target>(?:[^()\s]|\([^()\s]*\))++))
    (?:\s+(?P<quote>["'])(?P<title>.*?)(?P=quote))?"""
IMAGE = re.compile(
    rf"""(?<!\\)!\[(?P<alt>(?:[^\[\]]|\[[^\[\]]*\])*+)\]
    (?:\(\s*{TARGET}\s*\)|\[(?P<label>[^\[\]]*)\]|(?!\())(?:\{{:?(?P<attributes>[^{{}}\n]*)\}})?""",
    re.VERBOSE,
)
DEFINITION = re.compile(rf"^[ ]*\[(?P<label>[^\[\]]+)\]:[ ]*{TARGET}", re.MULTILINE | re.VERBOSE)
FIGURE = (  # a labelled image, which gets a number as it would in a page
    '<figure id="{}" class="cp-captioned cp-figure-block" markdown="span">{}'
    "<figcaption>{}</figcaption></figure>"
)
ELSEWHERE = re.compile(r"(?!file:|attachment:)[a-z][a-z\d+.-]+:|//|#|$", re.IGNORECASE)


@dataclass(frozen=True)
class Media:
    """What one example can show on one page. Nothing is published until the caller does it."""

    course: Path  # its root
    example: str  # its path in the course
    root: str  # the way from the page to the top of the site

    def in_markdown(self, text: str, place_of: PlaceOf) -> tuple[str, list[Image]]:
        """The text with the site's addresses, line for line, and the files that must be there."""
        without_code, finder = quoted.blank_in_markdown(text), _Finder(self, text, place_of)
        return finder.apply([*finder.tags(without_code), *finder.images(without_code)])

    def in_html(self, text: str, place_of: PlaceOf) -> tuple[str, list[Image]]:
        """As `in_markdown`, for HTML that a cell displays."""
        if not TAG.search(text):  # blanking a script of 4 MB takes 0.3 s
            return text, []
        finder = _Finder(self, text, place_of)
        return finder.apply([*finder.tags(quoted.blank_in_html(text))])

    def file(self, address: str) -> Image | None:
        """The file at an address, or None if that is on the web or among the site's own files."""
        name = unquote(re.split(r"[?#]", address)[0])
        if ELSEWHERE.match(address) or self._is_in_docs(name):
            return None
        if name.startswith("attachment:"):
            raise MarkupError("the cell has no such attachment. Attach the file again.")
        if "\0" in name or re.match(r"/|file:|[a-zA-Z]:", name):
            raise MarkupError("give its path from the example's folder, not in full.")
        file = Path(os.path.realpath((self.course / self.example).parent / name))
        if not file.is_relative_to(self.course):
            raise MarkupError("it lies outside the course. Put it beside the example.")
        if not os.path.isfile(file):
            raise MarkupError(f"there is no file {file.relative_to(self.course)}.")
        if (suffix := file.suffix.lower()) not in SUFFIXES:
            raise MarkupError("it is not an image, audio or video that browsers know.")
        data = file.read_bytes()
        return Image(file_for(data, suffix.removeprefix(".")), data)

    def _is_in_docs(self, name: str) -> bool:
        """Whether an address from the top of the host, with any prefix, leads into the site."""
        parts = PurePosixPath(name).parts if name.startswith("/") else ()
        tails = (self.course.joinpath("docs", *parts[n:]) for n in range(1, len(parts)))
        return any(map(os.path.isfile, tails))


class _Finder:
    """Finds the media of one text, and collects their files."""

    def __init__(self, media: Media, text: str, place_of: PlaceOf) -> None:
        self._media, self._text, self._place_of = media, text, place_of
        self._files: dict[str, Image] = {}

    def tags(self, without_code: str) -> Iterator[Edit]:
        for tag in TAG.finditer(without_code):
            for attribute in ATTRIBUTE.finditer(without_code, *tag.span()):
                name, value = attribute[1].lower(), attribute.span(attribute.lastindex or 0)
                spans = [value] if name in ("src", "poster") else []
                if name == "srcset" and "data:" not in attribute[0]:
                    found = IN_SRCSET.finditer(without_code[slice(*value)])
                    spans = [(value[0] + x.start(1), value[0] + x.end(1)) for x in found]
                for start, end in spans:
                    if url := self._url(unescape(without_code[start:end]).strip(), start):
                        yield start, end, escape(url)

    def images(self, without_code: str) -> Iterator[Edit]:
        """Markdown's images become HTML, or MkDocs would look for them under docs/."""
        defined = {x["label"].casefold(): x for x in DEFINITION.finditer(without_code)}
        for image in IMAGE.finditer(without_code):
            is_inline = image["spaced"] or image["target"]
            link = image if is_inline else defined.get((image["label"] or image["alt"]).casefold())
            if link and (url := self._url(link["spaced"] or link["target"], image.start())):
                alt = " ".join(self._text[slice(*image.span("alt"))].split())
                values = {"src": url, "alt": alt, "loading": "lazy"}
                values |= {"title": link["title"]} if link["title"] else {}
                pairs, _ = get_attrs_and_remainder(image["attributes"] or "")
                given = [(str(key), str(x)) for key, x in pairs]
                values |= {key: x for key, x in given if key != "."}
                if classes := [x for key, x in given if key == "."]:
                    values["class"] = " ".join(classes)
                label = values.pop("id", "") if _is_alone(image) else ""
                words = "".join(f' {escape(key)}="{escape(x)}"' for key, x in values.items())
                tag = f"<img{words}{'\n' * image[0].count('\n')}>"
                yield *image.span(), FIGURE.format(escape(label), tag, alt) if label else tag

    def _url(self, address: str, position: int) -> str | None:
        try:
            file = self._media.file(address)
        except MarkupError as error:
            place = self._place_of(self._text.count("\n", 0, position))
            progress.warn(Fault(*place, f'cannot show "{address[:200]}": {error}'))
            return None
        if not file:
            return None
        self._files[file.file] = file
        return self._media.root + file.file + "".join(address.partition("#")[1:])

    def apply(self, edits: list[Edit]) -> tuple[str, list[Image]]:
        outermost: list[Edit] = []  # an image's alternative text may hold a tag
        for edit in sorted(edits):
            if not outermost or edit[0] >= outermost[-1][1]:
                outermost.append(edit)
        return edited(self._text, outermost), list(self._files.values())


def _is_alone(image: re.Match[str]) -> bool:
    """Whether an image is a paragraph of its own."""
    before, after = image.string[: image.start()], image.string[image.end() :]
    sides = before.split("\n")[-2:] + after.split("\n")[:2]
    return not "".join(sides).strip()
