"""Prepare a Plotly figure for the page: its size, its titles and its controls."""

import json
import os
import re
from functools import cache
from html import unescape
from typing import Any

from coursepress.document import maths
from coursepress.document.nodes import FIGURES, LiveView, Slider
from coursepress.faults import MarkupError, Place
from coursepress.read import markup
from coursepress.store import fingerprints

WIDTH, HEIGHT = 640, 480
LABELS = {"text", "name", "label", "title", "ticktext", "prefix", "suffix"}
NESTED = {"data", "frames", "annotations", "sliders", "steps", "updatemenus", "buttons", "args"}
SPATIAL = {"scatter3d", "surface", "mesh3d", "cone", "streamtube", "volume", "isosurface"}
TEX = re.compile(r"\$(?=\S)([^$]+)(?<=\S)\$(?!\d)")
# Plotly's own default camera puts the lower axis titles outside a frame without margins.
CAMERA = {"eye": {"x": 1.45, "y": 1.45, "z": 1.05}, "center": {"x": 0, "y": 0, "z": -0.15}}

type Part = dict[str, Any]  # of a figure, as in Plotly's JSON


def live_view(figure: dict[str, Any], place: Place) -> LiveView:
    figure = _without_tex(figure)
    layout, data = figure["layout"], figure.get("data", [])
    template = layout.get("template")
    defaults = template.get("layout", {}) if isinstance(template, dict) else {}
    # The size leaves the figure, so that the live view can follow its frame.
    width = int(layout.pop("width", defaults.pop("width", WIDTH)))
    height = int(layout.pop("height", defaults.pop("height", HEIGHT)))
    title = layout.get("title", {})
    title = title if isinstance(title, str) else title.get("text", "")
    is_3d = any(trace.get("type") in SPATIAL for trace in data)

    top = 50 if title or layout.get("annotations") else 0 if is_3d else 20
    sides = {"l": 0, "r": 0, "b": 0} if is_3d else {"l": 60, "r": 20, "b": 50}
    layout["margin"] = sides | {"t": top} | defaults.get("margin", {}) | layout.get("margin", {})
    for scene in {trace.get("scene", "scene") for trace in data if trace.get("type") in SPATIAL}:
        camera = defaults.get("scene", {}).get("camera", CAMERA)
        layout[scene] = {"camera": camera} | layout.get(scene, {})

    sliders, buttons = _take_controls(layout, defaults)
    spec = figure | {"data": data, "sliders": sliders, "buttons": buttons}
    labels = [_text(button.get("label", "")) for button in buttons]
    text = json.dumps(spec, separators=(",", ":"), sort_keys=True)
    file = f"{FIGURES}/{fingerprints.digest(_recipe(), text, width, height)[:16]}.jpg"
    controls = [_slider(slider) for slider in sliders]
    return LiveView(file, text, _text(title), (width, height), is_3d, controls, labels, place)


def _take_controls(layout: Part, defaults: Part) -> tuple[list[Part], list[Part]]:
    """The visible sliders and buttons, which leave the layout.

    Plotly draws its controls in SVG, where no keyboard reaches them and a still shows them dead.
    """
    sliders, buttons = [], []
    for slider in layout.pop("sliders", []):
        slider = defaults.get("sliderdefaults", {}) | slider
        if steps := _visible(slider, "steps"):
            sliders.append(slider | _positions(slider, steps))
    for number, menu in enumerate(layout.pop("updatemenus", [])):
        menu = defaults.get("updatemenudefaults", {}) | menu
        steps = _visible(menu, "buttons")
        # A toggle is chosen twice, which the browser's drop-down does not allow.
        if menu.get("type") == "buttons" or any("args2" in x for x in steps.values()):
            active = menu.get("active", 0)
            buttons += [x | {"menu": number, "active": n == active} for n, x in steps.items()]
        elif steps:  # a drop-down is a slider that looks different
            sliders.append(_positions(menu, steps) | {"menu": True})
    return sliders, buttons


def _visible(control: Part, key: str) -> dict[int, Part]:
    """The steps or buttons that a control shows, by their place among all of them."""
    steps = control.get(key, []) if control.get("visible", True) else []
    return {n: step for n, step in enumerate(steps) if step.get("visible", True)}


def _positions(control: Part, steps: dict[int, Part]) -> Part:
    before = sum(n < control.get("active", 0) for n in steps)
    return {"steps": list(steps.values()), "active": min(before, len(steps) - 1)}


@cache
def _recipe() -> str:
    """A digest of what a still depends on besides its figure: the scripts that draw it."""
    plotly = [x for x in map(os.path.basename, fingerprints.distributions()) if "plotly" in x]
    return fingerprints.digest(plotly, fingerprints.publisher("web/plot.js", "web/still.js"))


def _without_tex(item: Any, key: str = "") -> Any:
    """A copy with Unicode for TeX: plotly.js needs MathJax for it, and in 3D even that fails."""
    if isinstance(item, dict):
        return {name: _without_tex(value, name) for name, value in item.items()}
    if isinstance(item, list) and (key in NESTED or key in LABELS):
        return [_without_tex(value, key) for value in item]
    if isinstance(item, str) and key.rpartition(".")[2] in LABELS:
        return unicode_for_tex(item, tags=True)
    return item


def unicode_for_tex(text: str, tags: bool = False) -> str:
    def convert(match: re.Match[str]) -> str:
        try:
            if markup.is_prose(match[1], ""):
                return match[0]
            return maths.plain(maths.Typesetter().mathml(match[1], display=False), tags)
        except MarkupError:
            return match[1]

    return TEX.sub(convert, text)


def _text(label: object) -> str:
    """A Plotly label without the few tags that Plotly understands."""
    tags = r"</?(?:b|i|em|sub|sup|span|a)\b[^>]*>"
    return unescape(re.sub(tags, "", re.sub(r"<br\s*/?>", " ", str(label))))


def _slider(slider: dict[str, Any]) -> Slider:
    current = slider.get("currentvalue", {})
    prefix, suffix = _text(current.get("prefix", "")), _text(current.get("suffix", ""))
    labels = [_text(step.get("label", n)) for n, step in enumerate(slider["steps"])]
    return Slider(labels, slider["active"], prefix, suffix, bool(slider.get("menu")))
