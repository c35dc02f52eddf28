"""Printed text as HTML, with its colours, and with its notices in the course's language."""

import re
import runpy
from collections.abc import Callable
from functools import cache
from html import escape

from coursepress.document.nodes import Printed
from coursepress.read.words import Words
from coursepress.render.assets import installed_file
from coursepress.store.terminal import NOTICE, RESET, Loss, read_notice

type Colour = tuple[int, ...]  # red, green and blue, from 0 to 255

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
LIGHT_PAGE, DARK_PAGE = WHITE, (30, 33, 41)
CONTRAST = 5  # WCAG AA asks for 4.5, and a page's background may be tinted
PALETTE = {  # JupyterLab's, by nbconvert's names: each colour, and its intense form
    "black": ("3e424d", "282c36"),
    "red": ("e75c58", "b22b31"),
    "green": ("00a250", "007427"),
    "yellow": ("ddb62b", "b27d12"),
    "blue": ("208ffb", "0065ca"),
    "magenta": ("d160c4", "a03196"),
    "cyan": ("60c6c8", "258f8f"),
    "white": ("c5c1b4", "a1a6b2"),
}


def to_html(printed: Printed, words: Words) -> str:
    text = escape(printed.text, quote=False)
    if printed.coded:
        coded = NOTICE.sub(lambda notice: _translated(notice, words), printed.coded)
        text = re.sub(r"<span ([^>]*)>", lambda tag: _readable(tag[1]), _ansi2html()(coded))
    kind = ' class="cp-error"' * printed.is_error
    return f"<pre{kind}><samp>{text}</samp></pre>"


def _translated(notice: re.Match[str], words: Words) -> str:
    loss, count = read_notice(notice)
    phrases = {
        Loss.LINES: words("{count} lines cut", count=count),
        Loss.REST_OF_LINE: words("rest of the line cut"),
        Loss.DISPLAYS: words("{count} more displays cut", count=count),
        Loss.LARGE_DISPLAY: words("a display of {count} characters cut", count=count),
        Loss.NOT_SHOWN: words("run the notebook to see this output"),
    }
    return f"{RESET}[... {phrases[loss]} ...]"


@cache
def _ansi2html() -> Callable[[str], str]:
    """nbconvert's filter, loaded by itself: importing it would import all of the exporters."""
    module = runpy.run_path(str(installed_file("nbconvert", "filters/ansi.py")))
    convert: Callable[[str], str] = module["ansi2html"]
    return convert


@cache
def _readable(attributes: str) -> str:
    """One of nbconvert's tags, with a style of its own in which the text can be read anywhere."""
    ink, ground = _colour(attributes, "fg", "color"), _colour(attributes, "bg", "background-color")
    if "ansi-default-inverse-bg" in attributes:
        ground = tuple(bytes.fromhex(PALETTE["black"][0]))
    styles = []
    if ground:
        ink = _standing_out(ink or _opposite(ground), ground)
        styles += [f"color:{_css(ink)}", f"background:{_css(ground)}", "print-color-adjust:exact"]
    elif ink:
        light, dark = (_css(_standing_out(ink, page)) for page in (LIGHT_PAGE, DARK_PAGE))
        styles.append(f"color:light-dark({light},{dark})")
    if "ansi-bold" in attributes:
        styles.append("font-weight:bold")
    if "ansi-underline" in attributes:
        styles.append("text-decoration:underline")
    return f'<span style="{";".join(styles)}">'


def _colour(attributes: str, suffix: str, style: str) -> Colour | None:
    """The colour that a tag gives by a class or by a style."""
    if named := re.search(rf"ansi-({'|'.join(PALETTE)})(-intense)?-{suffix}", attributes):
        return tuple(bytes.fromhex(PALETTE[named[1]][bool(named[2])]))
    given = re.search(rf"(?<!-){style}: rgb\((\d+),(\d+),(\d+)\)", attributes)
    return tuple(map(int, given.groups())) if given else None


def _standing_out(ink: Colour, ground: Colour) -> Colour:
    """The ink, darkened or lightened only as far as reading needs."""
    end = _opposite(ground)
    mixes = (
        tuple(round(a + (b - a) * step / 20) for a, b in zip(ink, end, strict=True))
        for step in range(20)
    )
    return next((mix for mix in mixes if _contrast(mix, ground) >= CONTRAST), end)


def _opposite(ground: Colour) -> Colour:
    return max(BLACK, WHITE, key=lambda ink: _contrast(ink, ground))


def _contrast(*pair: Colour) -> float:
    """The ratio that WCAG defines."""
    darker, lighter = sorted(map(_luminance, pair))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    shares = [part / 255 for part in colour]
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _css(colour: Colour) -> str:
    return f"#{bytes(colour).hex()}"
