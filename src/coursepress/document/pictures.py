"""The picture in a display, at the size that its author asked for."""

import base64
import io
import re
import struct
from typing import Any

from coursepress.document import plotly
from coursepress.document.nodes import FIGURES, Image
from coursepress.store.fingerprints import digest

SVG = "image/svg+xml"
SUFFIXES = {  # the better form of one picture first
    SVG: "svg",
    "image/png": "png",
    "image/jpeg": "jpg",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/avif": "avif",
    "image/bmp": "bmp",
}
SVG_TAG = re.compile(r"<svg\b[^>]*>")
LENGTH = re.compile(r"(\d+\.?\d*)\s*(px|pt|in|cm|mm|%|)")
COLUMN = 680  # pixels, for a width in per cent
PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
ORIENTATION, ON_ITS_SIDE = 0x0112, (5, 6, 7, 8)  # in EXIF

type Size = tuple[float, float]


class UnreadableError(Exception):
    """The data is not a picture."""


def file_for(image: bytes, suffix: str) -> str:
    return f"{FIGURES}/{digest(image)[:16]}.{suffix}"


def read(mime: str, content: str, metadata: dict[str, Any]) -> Image:
    about, asked = metadata.get("coursepress", {}), metadata | metadata.get(mime, {})
    image, own = _vector(content) if mime == SVG else _raster(content, about.get("dpi", 96))
    title = plotly.unicode_for_tex(str(asked.get("alt") or about.get("title", "")))
    return Image(file_for(image, SUFFIXES[mime]), image, title, own and _scaled(own, asked))


def _scaled(own: Size, asked: dict[str, Any]) -> tuple[int, int]:
    """As in Jupyter, a picture keeps its shape, and a width counts before a height."""
    width = _pixels(asked.get("width"), PIXELS | {"%": COLUMN / 100})
    height = _pixels(asked.get("height"))
    scale = width / own[0] if width else height / own[1] if height else 1
    return max(1, round(own[0] * scale)), max(1, round(own[1] * scale))


def _pixels(length: object, units: dict[str, float] = PIXELS) -> float:
    found = LENGTH.fullmatch(str(length))
    return float(found[1]) * units.get(found[2], 0) if found else 0


def _vector(content: str) -> tuple[bytes, Size | None]:
    if not (tag := SVG_TAG.search(content)):
        raise UnreadableError
    attributes = dict(re.findall(r"""([\w:-]+)=["']([^"']*)""", tag[0]))
    if "xmlns" not in attributes:  # a page can do without it, but a file cannot
        content = content.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    size = _pixels(attributes.get("width")), _pixels(attributes.get("height"))
    if not all(size) and len(box := attributes.get("viewBox", "").replace(",", " ").split()) == 4:
        shape = _pixels(box[2]), _pixels(box[3])
        if all(shape):
            size = _scaled(shape, attributes if any(size) else {"width": "100%"})
    return content.encode(), size if all(size) else None


def _raster(content: str, dpi: int) -> tuple[bytes, Size]:
    try:
        image = base64.b64decode(content)
        is_png = image.startswith(b"\x89PNG")
        width, height = struct.unpack(">II", image[16:24]) if is_png else _measured(image)
    except (ValueError, OSError, struct.error) as error:
        raise UnreadableError from error
    return image, (max(1, width * 96 // dpi), max(1, height * 96 // dpi))


def _measured(image: bytes) -> tuple[int, int]:
    import PIL.Image  # most courses have only PNG and SVG, and need not wait 35 ms for it

    picture = PIL.Image.open(io.BytesIO(image))
    width, height = picture.size
    return (height, width) if picture.getexif().get(ORIENTATION) in ON_ITS_SIDE else (width, height)
