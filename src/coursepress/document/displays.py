"""HTML that a cell displays, made fit to stand in a page: its maths, its media and its styles."""

import base64
import binascii
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape, unescape

from coursepress.document import scripted
from coursepress.document.maths import Typesetter
from coursepress.document.media import SUFFIXES, Media
from coursepress.document.nodes import Element, Image, Node
from coursepress.document.pictures import file_for
from coursepress.faults import Fault, MarkupError, Place
from coursepress.read import markup

# A comment, an element whose text is not prose, a tag, or the text between tags.
PIECES = re.compile(
    r"""<!--.*?-->
      | <(?P<raw>script|style|pre|code|textarea|title|select|svg|math)\b.*?</(?P=raw)\s*>
      | </?[a-z](?:[^<>"']++|"[^"]*+"|'[^']*+')*+>
      | (?P<text>.(?:[^<]++|<(?![a-z/!]))*+)""",
    re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
MAY_BE_TEX = re.compile(r"\$|\\[(\[]|\\begin")
NO_MATHS = re.compile(r"""class=["'][^"'<>]*\b(?:tex2jax|mathjax)_ignore""")  # as pandas asks
STYLE = re.compile(r"(<style\b[^<>]*>)(.*?)(?=</style)", re.DOTALL | re.IGNORECASE)
SCRIPT = re.compile(r"(<script\b.*?</script\s*>)", re.DOTALL | re.IGNORECASE)
CONTROLS = re.compile(r"<(?:details|input|button)\b", re.IGNORECASE)
OWN_LOOK = ":is(.cp-own-look, #_)"  # as strong as an id, like its twin in web/displays.css
EMBEDDED = re.compile(
    r"""(?<=\s)src=(["'])data:(?:image|audio|video)/(?:x-)?(\w+)(?:\+xml)?;base64,([^"']{20000,})\1"""
)
FONT_AWESOME = re.compile(r"<link\b[^<>]*font-awesome[^<>]*>")
PLAYER = '<div class="anim-controls">'  # Matplotlib's


@dataclass(frozen=True, kw_only=True)
class Display(Element):
    """HTML that a cell displayed, or a diagram. render/displays.py decides how it is shown."""

    place: Place
    files: Sequence[Image] = ()  # its media
    warnings: Sequence[Fault] = ()

    @property
    def html(self) -> str:
        return _joined(self.children)


def _joined(nodes: Sequence[Node]) -> str:
    return "".join(
        x.opening + _joined(x.children) + x.closing if isinstance(x, Element) else x
        for x in nodes
        if isinstance(x, Element | str)  # but not the number of a figure
    )


def node(
    html: str, place: Place, files: Sequence[Image] = (), warnings: Sequence[Fault] = ()
) -> Display:
    opening = '<div class="cp-html">'
    return Display(opening, "</div>", children=[html], place=place, files=files, warnings=warnings)


def read(html: str, place: Place, media: Media, typesetter: Typesetter) -> Display:
    """The node for some HTML that the cell at `place` displayed."""
    warnings: list[Fault] = []
    html, files = media.in_html(html, lambda _: place)
    html = _outside_scripts(html, lambda part: _without_embedded_files(part, media.root, files))
    if PLAYER in html:
        html = FONT_AWESOME.sub(lambda _: scripted.template("player"), html)
    if STYLE.search(html) and CONTROLS.search(html):
        html = _with_own_look(html)
    elif MAY_BE_TEX.search(html) and not NO_MATHS.search(html):
        html = _with_maths(html, typesetter, lambda text: warnings.append(Fault(*place, text)))
    return node(html, place, files, warnings)


def _outside_scripts(html: str, change: Callable[[str], str]) -> str:
    return "".join(x if n % 2 else change(x) for n, x in enumerate(SCRIPT.split(html)))


def _without_embedded_files(html: str, root: str, files: list[Image]) -> str:
    """Large images, sounds and films become files, which load only when they are needed."""

    def publish(match: re.Match[str]) -> str:
        suffix = {"mpeg": "mp3"}.get(match[2], match[2])
        try:
            data = base64.b64decode(match[3])
        except binascii.Error:
            return match[0]
        if f".{suffix}" not in SUFFIXES:
            return match[0]
        files.append(file := Image(file_for(data, suffix), data))
        return f'src="{root}{file.file}"' + ' loading="lazy"' * ("data:image" in match[0][:20])

    return EMBEDDED.sub(publish, html)


def _with_own_look(html: str) -> str:
    """Keep the theme out of a display that styles its own controls, as scikit-learn's do.

    web/displays.css undoes the theme's rules, and a stronger copy of the display's own then wins.
    The first copy stays for what cannot be nested, such as `:root` and `@keyframes`.
    """
    html = _outside_scripts(html, lambda x: STYLE.sub(rf"\1\2\n{OWN_LOOK} {{\2}}", x))
    return f'<div class="cp-own-look">{html}</div>'


def _with_maths(html: str, typesetter: Typesetter, warn: Callable[[str], None]) -> str:
    """Each run of text is read alone, so the prices in two cells of a table are no formula."""

    def typeset(piece: re.Match[str]) -> str:
        if not (piece["text"] and MAY_BE_TEX.search(piece[0])):
            return piece[0]
        text, parts, position = unescape(piece[0]), [], 0
        for start, end, found in markup.find(text):
            if isinstance(found, markup.Maths) and found.tex.strip("$ -–/"):  # not "$$ - $$$"
                try:
                    mathml = typesetter.mathml(found.tex, found.display)
                except MarkupError as error:
                    warn(str(error))
                    continue
                parts += [_as_text(text[position:start]), mathml]
                position = end
        if not parts and r"\$" not in text:
            return piece[0]
        return "".join(parts) + _as_text(text[position:])

    return PIECES.sub(typeset, html)


def _as_text(text: str) -> str:
    return escape(text.replace(r"\$", "$"), quote=False)
