"""The examples' code cells, highlighted and in Jupyter's frame, for notebook pages and lessons."""

import json
import logging
import re
import tempfile
from collections.abc import Mapping
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from coursepress.read import gaps
from coursepress.read.course import Example
from coursepress.store import fingerprints
from coursepress.store.store import Store

RECIPE = fingerprints.publisher("render/listings.py")
OUTPUT, COUNT = "<!--output-->", 987654321  # these stand in the frame's own cell
FRAME = re.compile(
    r'(<div class="jp-Cell .*?)<div class="zeroclipboard-container">'
    rf'.*?<div class="clipboard-copy-txt".*?</div>(.*?){OUTPUT}((?:\s*</div>)+)',
    re.DOTALL,
)
BLOCK = '<div class="language-python highlight"><pre><span></span><code>{}</code></pre></div>'


class Listing(NamedTuple):
    """A cell in Jupyter's frame. Its output goes before `end`; a lesson takes only the code."""

    start: str
    code: str
    middle: str
    end: str


class Listings:
    """What the store lacks is made on a thread, while the examples run."""

    def __init__(self, examples: Mapping[str, Example], store: Store, thread: Executor) -> None:
        self._examples = examples
        self._frame: list[str] = []
        self._code: dict[str, str] = {}  # by its source
        self._loading = thread.submit(self._load, store)

    def get(self, name: str, index: int, with_gap: bool = False) -> Listing:
        self._loading.result()
        cell = self._examples[name].code[index]
        source = (gaps.with_gap(cell) if with_gap else gaps.solved(cell)).source
        if source not in self._code:  # an edit that the preview shows
            self._code[source] = _highlighted(source)
        start, middle, end = self._frame
        return Listing(start.replace(str(COUNT), str(index + 1)), self._code[source], middle, end)

    def _load(self, store: Store) -> None:
        def make(sources: list[str]) -> dict[str, str]:
            return {source: _highlighted(source) for source in sources}

        for example in self._examples.values():
            cells = [*map(gaps.solved, example.code), *map(gaps.with_gap, example.code)]
            sources = sorted({cell.source for cell in cells})
            self._code |= store.get_or_make_json(
                "listings", partial(make, sources), RECIPE, sources
            )
        if self._examples:
            self._frame = store.shared.get_or_make_json("frames", _frame, RECIPE)


def _highlighted(source: str) -> str:
    from pygments import formatters, highlight, lexers

    html = highlight(source, lexers.PythonLexer(), formatters.HtmlFormatter(nowrap=True))
    return source and BLOCK.format(html.rstrip())


def _frame() -> list[str]:
    """What mkdocs-jupyter puts around a cell's code and output. It takes a second to ask it."""
    from mkdocs_jupyter.convert import nb2html

    logging.getLogger("mkdocs.mkdocs-jupyter").setLevel(logging.WARNING)
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": OUTPUT}}
    cell = {"cell_type": "code", "metadata": {}, "source": "", "outputs": [output]}
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cell.ipynb")
        path.write_text(json.dumps(notebook | {"cells": [cell | {"execution_count": COUNT}]}))
        html = nb2html(str(path)).partition('<div class="jupyter-wrapper">')[2]
    html = html.rpartition("</div> <!-- jp-Notebook -->")[0].replace(' tabindex="0"', "")
    return list(FRAME.findall(html)[0])
