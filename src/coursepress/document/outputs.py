"""Read a cell's outputs from Jupyter's format."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from coursepress.document import maths, pictures, plotly
from coursepress.document.nodes import Image, LiveView, Printed
from coursepress.document.pictures import file_for as file_for
from coursepress.faults import MarkupError, Place
from coursepress.store.runs import JSON, PLOTLY, Output
from coursepress.store.terminal import NOTICE, Loss, read_notice, without_colours

TEXT, WIDGET = "text/plain", "application/vnd.jupyter.widget-view+json"
# The first of these that a display has is shown. The order is JupyterLab's.
PRIORITY = [PLOTLY, "text/html", "text/markdown", "text/latex", *pictures.SUFFIXES]
NAME_ONLY = re.compile(r"<[\w.]+ (object|at 0x\w+|object at 0x\w+)>")
WARNINGS = {
    Loss.LINES: "this cell's text is too long, so {count} lines of it are cut. Show less.",
    Loss.REST_OF_LINE: "a line of this cell's text is too long, so its end is cut. Show less.",
    Loss.DISPLAYS: "this cell has too many displays, so the last {count} are cut. Show fewer.",
    Loss.LARGE_DISPLAY: "this cell's display of {count} characters is too large, so it is cut.",
}


@dataclass(frozen=True)
class Prose:
    """Markdown or TeX that a cell holds, or displays on purpose."""

    markdown: str


Shown = str | Prose | Printed | Image | LiveView  # a string is HTML
Warn = Callable[[str], None]  # hears of what is cut, or cannot be shown


def read(output: Output, place: Place, warn: Warn) -> Shown | None:
    if output["output_type"] == "stream":
        return _printed(output["text"], warn)
    if output["output_type"] == "error":
        return _printed("\n".join(output["traceback"]), warn, is_error=True)
    data = output["data"]
    mime = _best_form(data)
    if mime is None:
        return _as_text(data, warn)
    content = data[mime]
    if mime == PLOTLY:
        return plotly.live_view({"layout": {}} | content, place)
    if NOTICE.fullmatch(content):
        return _printed(content, warn)
    if mime == "text/html":
        return str(content)
    if mime == "text/markdown":
        return Prose(content)
    if mime == "text/latex":
        tex = content.strip()
        return Prose(tex if re.search(r"\$|\\begin|\\[\[(]", tex) else f"$${tex}$$")
    try:
        return pictures.read(mime, content, output["metadata"])
    except pictures.UnreadableError:
        warn(f"this cell displays a picture ({mime}) whose data cannot be read.")
        return _printed(Loss.NOT_SHOWN.notice(), warn)


def _best_form(data: dict[str, str]) -> str | None:
    forms = [mime for mime in PRIORITY if data.get(mime)]
    if forms[1:] and forms[0] == "text/latex":
        try:
            maths.Typesetter().mathml(data["text/latex"].strip().strip("$"), display=True)
        except MarkupError:  # TeX for a whole document, such as a drawing: its picture shows it
            return forms[1]
    return next(iter(forms), None)


def _as_text(data: dict[str, str], warn: Warn) -> Printed | None:
    """A display that has no other form which a page can show."""
    text = data.get(TEXT, "")
    if lost := sorted(mime for mime in data.keys() - {TEXT, JSON} if data[mime]):
        what = "a widget, which needs a running kernel" if WIDGET in lost else lost[0]
        warn(f"a page cannot show this cell's display: it is {what}. Display a picture or text.")
        text = f"{'' if NAME_ONLY.fullmatch(text) else text}\n{Loss.NOT_SHOWN.notice()}"
        return _printed(text.lstrip("\n"), warn)
    return _printed(text, warn)


def _printed(coded: str, warn: Warn, is_error: bool = False) -> Printed | None:
    for loss, count in map(read_notice, NOTICE.finditer(coded)):
        if loss in WARNINGS:
            warn(WARNINGS[loss].format(count=count))
    coded = coded.rstrip("\n")
    text = without_colours(coded)
    if not coded.strip() or not (text.strip() or " " in text):  # spaces may have a colour
        return None
    return Printed(text, is_error, coded if coded != text else "")
