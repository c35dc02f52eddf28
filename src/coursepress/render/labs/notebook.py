"""A lab's notebook: the lesson's prose around one example's cells."""

import base64
import json
import mimetypes
import re
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from coursepress.document.nodes import Page
from coursepress.read.cells import Cell
from coursepress.read.words import Words
from coursepress.render import notebook
from coursepress.render.assets import WEB
from coursepress.render.labs import lesson
from coursepress.render.labs.steps import Step
from coursepress.render.listings import Listings
from coursepress.render.needs import Needs
from coursepress.store import fingerprints
from coursepress.store.store import Store

IMAGE = re.compile(r"""<img\b[^<>]*?\ssrc=(["'])(.*?)\1""")
RECIPE = fingerprints.publisher("render/labs", "render/notebook.py")


@dataclass(frozen=True)
class LabNotebook:
    """What one notebook of a lab is made from. `page` has no answers."""

    page: Page
    example: str
    steps: list[Step]
    needs: Needs
    requirements: list[str]

    def write(
        self, store: Store, listings: Listings, site: Path, site_url: str, setup: list[str]
    ) -> bytes:
        """`site` is the folder of the written site, and `setup` is code that runs first."""
        page = self.page
        renderer = lesson.LabRenderer(page, listings, self.example, self.steps)
        html = renderer.lesson(_introduction(page, site_url))
        images = _images(html, page, site, site_url)
        setup = [*setup, *_checks(page.words) * any(step.magic for step in self.steps)]
        setup += notebook.code_to_set_file([x.cell for x in self.steps], self.example)
        places = lesson.embedded(page, self.example)
        opened = sorted({x.cell.line for x in places if lesson.shows_code(x)})

        def make() -> bytes:
            from coursepress.render.labs import prose  # 0.1 s, for Beautiful Soup

            return self._file(prose.cells(html, page, site_url, images), setup, opened)

        inputs = html, images, setup, opened, repr(self.steps), page.url, site_url, repr(page.words)
        return store.get_or_make("lab-notebooks", make, RECIPE, *inputs)

    def _file(self, parts: Iterable[str | int], setup: list[str], opened: list[int]) -> bytes:
        """`opened` has the line of each cell whose code the lesson shows. The rest are folded."""
        words, cells, folded = self.page.words, list[Cell](), set()
        for part in parts:
            if isinstance(part, str):
                cells.append(Cell(part, 0, is_code=False))
            elif part != lesson.SETUP:
                cell, first_line = self.steps[part].cell, self.steps[part].magic
                if cell.line not in opened and not first_line.startswith("%%task"):
                    folded.add(len(cells))
                    if not first_line and not cell.source.startswith("%%"):
                        first_line = f"# {words('Code that the lesson does not show')}"
                tags = tuple({"raises-exception"} & {*cell.tags})
                cells.append(Cell(f"{first_line}\n{cell.source}".lstrip(), 0, tags=tags))
            elif setup:
                folded.add(len(cells))
                title = words("Run this cell first. It sets up the lab.")
                cells.append(Cell(f"# {title}\n" + "\n\n\n".join(setup), 0))
        return notebook.unexecuted(cells, folded)


def setup_code(name: str, *arguments: object) -> str:
    """The function of a file in web/lab, and a call of it."""
    listed = "".join(f"    {json.dumps(x, ensure_ascii=False)},\n" for x in arguments)
    return f"{(WEB / f'lab/{name}.py').read_text('utf-8')}\n\n_set_up_{name}(\n{listed})"


def _checks(words: Words) -> list[str]:
    said = {
        "passed": words("This check passes."),
        "failed": words("Not yet."),
        "gap": words("Write your code in place of “raise NotImplementedError”, and run that cell."),
        "unfinished": words("The task’s cell has not run to its end."),
        "missing": words("Check the spelling. Or is an exercise above still to be done?"),
    }
    return [setup_code("checks", said)]


def _introduction(page: Page, site_url: str) -> str:
    words = page.words
    text = escape(
        words(
            "Run the cells from the top with Shift+Enter, and then change them. "
            "Code that the lesson does not show is folded: run it too, or click it to read it. "
            "The numbers in the text stay as they are when you change the code."
        )
    )
    address = escape(f"{site_url.rstrip('/')}/{page.url}")
    link = f' <a href="{address}">{escape(words("This lesson on the website"))}</a>'
    return f"<p><i>{text}</i>{link * bool(site_url)}</p>"


def _images(html: str, page: Page, site: Path, site_url: str) -> dict[str, str]:
    """A data URI for each image of the site, since Colab does not show a cell's attachments."""
    images = {}
    for source in (unescape(x) for _, x in IMAGE.findall(html) if not x.startswith("data:")):
        file = (site / unquote(urlsplit(page.resolve(source, site_url) or "").path)).resolve()
        if file.is_relative_to(site.resolve()) and file.is_file():
            data = base64.b64encode(file.read_bytes()).decode()
            kind = mimetypes.types_map.get(file.suffix.lower(), f"image/{file.suffix[1:]}")
            images[source] = f"data:{kind};base64,{data}"
    return images
