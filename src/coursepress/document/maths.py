"""TeX, as people write it in notebooks, to MathML and to plain text."""

import html
import re
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML

from coursepress.faults import MarkupError

# Common TeX that the converter does not know, and what to give it instead.
REWRITES = {
    r"\\(begin|end)\{split\}": r"\\\1{aligned}",
    r"\\(begin|end)\{eqnarray(\*?)\}": r"\\\1{align\2}",
    r"\\\\\*?\[\s*-?[\d.]+\s*[a-z]{2}\s*\]": r"\\\\",
    r"\\[mh]box\b": r"\\text",
    r"\\pmb\b": r"\\boldsymbol",
    r"\\substack\{((?:[^{}]|\{[^{}]*\})*)\}": r"{\\begin{subarray}{c}\1\\end{subarray}}",
    r"\\DeclareMathOperator(\*?)\{?(\\\w+)\}?\{([^{}]*)\}": r"\\def\2{\\operatorname\1{\3}}",
    r"\\(?:re)?newcommand\*?\{?(\\[a-zA-Z]+)\}?(?=\s*\{)": r"\\def\1",
}
MOST_COMMANDS, DEEPEST = 4000, 100
NUMBERED = re.compile(r"\\begin\{(equation|align|alignat|gather|multline)\*?\}")
# The converter takes only some ASCII characters in a tag, so each passes through it as hex digits.
TAG = re.compile(r"(\\tag\*?\s*)\{((?:[^{}#]|\{[^{}]*\})*)\}")
CODED_TAG = re.compile(r"cptag([\da-f]*)(?=\)?</mtext>)")
ENTITY = re.compile(r"&(?!lt;|gt;|amp;|quot;)\w+;")
# MathML takes such a row for one large operator, and puts the spaces outside it.
WORDS_AND_OPERATOR = re.compile(r"</mtext><mo\b[^<]*</mo><mtext>[^<]*</mtext>(?=</mrow>)")
# Chromium takes a combining mark for a sign of no width, and so draws it over the letter before.
# Each gets a spacing form: a character that the font can widen, or else a space to sit on.
MARK = re.compile(
    r'(<mo(?: stretchy="\w+")?>)([~\u0302\u0332\u20d7\u20db\u20dc])(?=</mo>(</m\w+>))'
)
SPACING = {
    ("\u0302", "</mover>"): "ˆ",
    ("\u0332", "</mover>"): "‾",
    ("\u0332", "</munder>"): "_",
    ("~", "</mover>"): "˜",
    ("~", "</munder>"): "˜",
    **{(mark, "</mover>"): f"\N{EN SPACE}{mark}" for mark in "\u20d7\u20db\u20dc"},
}
SCRIPTS = {
    "sub": str.maketrans("0123456789+−=()aeoxhklmnpstijruv", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ"),
    "sup": str.maketrans("0123456789+−=()ni∗′⊤T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ*′ᵀᵀ"),
}
SPACED = set("=<>≤≥≈≠+−×→∈")
ACCENTS = {
    **dict(zip("^ˆ¯‾~˜", "\u0302\u0302\u0304\u0304\u0303\u0303", strict=True)),
    **dict(zip("˙¨ˇ˘´`˚", "\u0307\u0308\u030c\u0306\u0301\u0300\u030a", strict=True)),
    **{mark: mark for mark in "\u20d7\u20db\u20dc"},
}


class Typesetter:
    """Converts the formulas of one page, which share their macros and equation numbers."""

    def __init__(self) -> None:
        self._converter = LatexToMathML(
            global_group=True, fancy_error=False, allow_unreliable_rendering=True
        )

    def mathml(self, tex: str, display: bool) -> str:
        if tex.count("\\") + tex.count("{") > MOST_COMMANDS:  # the converter would crash
            raise MarkupError(f"a formula may have at most {MOST_COMMANDS:,} commands and groups")
        source = tex
        if "{eqnarray" in source:
            source = re.sub(r"&([^&\n]{1,12})&", r"&\1", source)
        for pattern, replacement in REWRITES.items():
            source = re.sub(pattern, replacement, source)
        if display and "\\\\" in source and "\\begin" not in source:
            rows = "aligned" if "&" in source else "gathered"
            source = f"\\begin{{{rows}}}{source}\n\\end{{{rows}}}"
        if re.search(r"\\(tag|label)\b", source) and not NUMBERED.search(source):
            source = f"\\begin{{equation}}{source}\n\\end{{equation}}"
        source = TAG.sub(lambda x: f"{x[1]}{{cptag{self._tag(x[2]).encode().hex()}}}", source)
        try:
            mathml = self._converter.convert_with_global_state(source, displaystyle=display)
        except LatexError as error:
            reason = re.sub(r"^\d+: ", "", str(error))
            shown = " ".join(tex.split())[:80]
            raise MarkupError(f'cannot read the maths "{shown}": {reason}') from None
        mathml = WORDS_AND_OPERATOR.sub(r"\g<0><mi></mi>", mathml)
        mathml = MARK.sub(lambda x: x[1] + SPACING.get((x[2], x[3]), x[2]), mathml)
        mathml = CODED_TAG.sub(lambda x: html.escape(bytes.fromhex(x[1]).decode(), False), mathml)
        return ENTITY.sub(lambda entity: html.unescape(entity[0]), mathml)

    def _tag(self, tex: str) -> str:
        """A tag is text, with maths between dollar signs. MathJax's users leave those out."""
        return "".join(
            plain(self.mathml(part, False)) if n % 2 or re.search(r"[\\{]", part) else part
            for n, part in enumerate(tex.split("$"))
        )


def plain(mathml: str, tags: bool = False) -> str:
    """A formula as one line of text. With `tags`, what Unicode cannot raise or lower gets HTML."""

    def script(kind: str, text: str) -> str:
        if all(ord(letter) in SCRIPTS[kind] for letter in text):
            return text.translate(SCRIPTS[kind])
        return f"<{kind}>{text}</{kind}>" if tags else {"sub": "_", "sup": "^"}[kind] + group(text)

    def group(text: str) -> str:
        return f"({text})" if " " in text else text

    def read(node: ElementTree.Element, depth: int = 0) -> str:
        if depth > DEEPEST:
            raise MarkupError(f"a formula may be nested at most {DEEPEST} levels deep")
        inside = [read(child, depth + 1) for child in node]
        parts = inside if node.tag == "mrow" else [part.strip() for part in inside]
        match node.tag, parts:
            case "mover", [base, accent] if accent in ACCENTS:
                return base + ACCENTS[accent]
            case "munder", [base, "_"]:
                return base + "\u0332"
            case "msub" | "munder", [base, low]:
                return base + script("sub", low)
            case "msup" | "mover", [base, high]:
                return base + script("sup", high)
            case "msubsup" | "munderover", [base, low, high]:
                return base + script("sub", low) + script("sup", high)
            case "mfrac", [top, bottom]:
                return f"{group(top)}/{group(bottom)}"
            case "msqrt", _:
                return "√" + group("".join(inside))
            case "mtr" | "mtable" | "mspace", _:
                return " ".join(parts) + " "
            case "mo", _ if node.text in SPACED and not node.get("lspace"):
                return f" {node.text} "
        return (node.text or "") + "".join(inside)

    return " ".join(re.sub("[\u2061-\u2064]", "", read(ElementTree.fromstring(mathml))).split())
