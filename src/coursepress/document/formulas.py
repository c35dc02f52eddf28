"""Make the node of a formula, which may quote values and refer to equations."""

import re
from html import escape

from coursepress.document import maths, values
from coursepress.document.nodes import Formula, Reference
from coursepress.document.numbers import repeated
from coursepress.document.placeholders import REFERENCE_STAND_IN, VALUE_STAND_IN
from coursepress.document.results import Results
from coursepress.faults import Place, PlaceOf
from coursepress.progress import warn
from coursepress.read import markup

NUMBER = re.compile(r"[-+]?\d[\d,]*(\.\d*)?%?")
LABEL, ANCHOR = re.compile(r"\\label\s*\{([^{}]*)\}"), re.compile(r' id="cp([\da-f]*)"')
EQUATION_NUMBER = re.compile(r'<mtd style="width: 50%;[^>]*><mtext>([^<]*\d[^<]*)')


class Formulas:
    """The formulas of one page, which share their macros and equation numbers."""

    def __init__(self, results: Results) -> None:
        self._results, self.typesetter = results, maths.Typesetter()
        self._numbered: dict[str, tuple[Place, int, bool]] = {}

    def node(self, found: markup.Maths, place_of: PlaceOf) -> Formula:
        words: list[str] = []
        references: list[Reference] = []

        def insert_value(match: re.Match[str]) -> str:
            text = values.text_of(match[0], self._results)
            if NUMBER.fullmatch(text):
                return "{" + text.replace(",", "{,}").replace("%", r"\%") + "}"
            words.append(text)
            return f"{{\\text{{{VALUE_STAND_IN}}}}}"

        def insert_reference(match: re.Match[str]) -> str:
            found = markup.reference(match[0])
            references.append(Reference(found.label, place_of(0), found.is_bare))
            return f"{{\\text{{{REFERENCE_STAND_IN}}}}}"

        tex = re.sub(markup.VALUE, insert_value, found.tex)
        tex = re.sub(markup.REFERENCE, insert_reference, tex)
        # The converter takes only some ASCII characters in a label, and not even "_".
        source = LABEL.sub(lambda label: f"\\label{{cp{label[1].strip().encode().hex()}}}", tex)
        mathml = self.typesetter.mathml(source, found.display)
        mathml = ANCHOR.sub(lambda x: f' id="{escape(bytes.fromhex(x[1]).decode())}"', mathml)
        for text in words:
            mathml = mathml.replace(VALUE_STAND_IN, escape(text, quote=False), 1)
            tex = tex.replace(VALUE_STAND_IN, re.sub(r"[{}$%&#_]", r"\\\g<0>", text), 1)
        self._warn_of_repeats(mathml, place_of, has_tag="\\tag" in tex)
        return Formula(
            maths.plain(mathml), mathml, found.display, tex=tex, references=tuple(references)
        )

    def _warn_of_repeats(self, mathml: str, place_of: PlaceOf, has_tag: bool) -> None:
        for row, number in enumerate(EQUATION_NUMBER.findall(mathml)):
            this = place_of(0), row, has_tag
            if (first := self._numbered.setdefault(number, this)) != this:  # not a repeated cell
                warn(repeated("equation", number, (this if has_tag else first)[0]))
