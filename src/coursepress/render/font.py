"""The maths font, mended, and cut down from 1.5 MB to the characters that a site can need."""

import copy
import io
import logging
import re
from typing import Any

from coursepress.document.nodes import Formula, Node
from coursepress.render.assets import MATHS_FONT
from coursepress.store import fingerprints
from coursepress.store.store import Store

RECIPE = fingerprints.publisher("render/font.py")
MATHML = re.compile(r"<math\b.*?</math>", re.DOTALL)
# Browsers draw a letter in maths with its italic twin, which is a character of its own.
ITALICS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), 0x210E, 0x1D6A4, 0x1D6A5]
# Everyday characters are always in, so that few edits make a new font.
EVERYDAY = {
    *map(chr, [*range(0x20, 0x7F), *range(0x391, 0x3CA), *ITALICS]),
    *"\xa0\u2061±×·−≤≥≠≈∈∑∏√∞∂∇→←↦⊤‖∣′…⋯⋅∗ˆ¯˜ℝ",
}
# The font widens only the combining form of an accent, which Chromium misplaces or leaves narrow.
WIDENED_AS = {"ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}


def maths_in(nodes: list[Node]) -> str:
    """The MathML of formulas, and any that an author or a cell wrote as HTML."""
    html = "".join(x for x in nodes if isinstance(x, str))
    formulas = "".join(x.mathml for x in nodes if isinstance(x, Formula))
    return formulas + "".join(MATHML.findall(html))


def subset(store: Store, formulas: str) -> bytes:
    """A web font for some MathML."""
    text = "".join(sorted(EVERYDAY.union(formulas)))
    return store.shared.get_or_make("fonts", lambda: _cut(text), RECIPE, text)


def whole(store: Store) -> bytes:
    """The font for paper, where it also gives the characters that other fonts lack."""
    return store.shared.get_or_make("fonts", lambda: _saved(_mended()), RECIPE)


def _cut(text: str) -> bytes:
    from fontTools.subset import Options, Subsetter  # 75 ms, which a stored font spares

    font = _mended()
    features = ["ssty", "ss04", "dtls", "flac"]  # the shapes that browsers ask for in maths
    # The licence, which must travel with the font, is among its names.
    subsetter = Subsetter(Options(layout_features=features, hinting=False, name_IDs=["*"]))
    subsetter.populate(text=text)
    subsetter.subset(font)
    font.flavor = "woff"
    return _saved(font)


def _saved(font: Any) -> bytes:
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def _mended() -> Any:
    """The font, such that Chromium can stretch the accents and arrows that Firefox does."""
    from fontTools.ttLib import TTFont

    logging.getLogger("fontTools").setLevel(logging.ERROR)
    font = TTFont(MATHS_FONT, recalcTimestamp=False, recalcBBoxes=False)
    table, glyph_of = font["MATH"].table.MathVariants, font.getBestCmap()
    widths = dict(zip(table.HorizGlyphCoverage.glyphs, table.HorizGlyphConstruction, strict=True))
    for spacing, combining in WIDENED_AS.items():
        glyph = glyph_of[ord(spacing)]
        widths[glyph] = copy.deepcopy(widths[glyph_of[ord(combining)]])
        widths[glyph].MathGlyphVariantRecord[0].VariantGlyph = glyph
    table.HorizGlyphCoverage.glyphs = sorted(widths, key=font.getGlyphID)
    table.HorizGlyphConstruction = [widths[glyph] for glyph in table.HorizGlyphCoverage.glyphs]
    # The head of → is marked as joining at its tip, so Chromium gives it no shaft.
    for assembly in filter(None, (x.GlyphAssembly for x in widths.values())):
        for part in assembly.PartRecords[1:]:
            part.StartConnectorLength = part.StartConnectorLength or part.EndConnectorLength
    return font
