"""A course folder: its examples, and its other files."""

import json
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from coursepress.faults import Fault, MarkupError, not_utf8, suggestion
from coursepress.read import cells, gaps
from coursepress.read.cells import Cell
from coursepress.read.installed import is_installed
from coursepress.read.settings import SETTINGS

CODE_SUFFIXES = (".py", ".ipynb")
VALUE = re.compile(
    r"@value\(\s*(?P<name>[^\[\]:@\n]+?)\.(?P<variable>\w+)(?:\[(?P<key>[^\]]*)\])?\s*(?=[:)])"
)
NOT_SOURCES = ("pyvenv.cfg", "conda-meta", "sitemap.xml.gz")  # they mark an environment or a site


@dataclass(frozen=True)
class Example:
    """A script or notebook. One that cannot be read has a fault and no cells."""

    name: str
    path: str
    text: str = ""
    cells: Sequence[Cell] = ()
    fault: Fault | None = None

    @cached_property
    def code(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_code]


def walk(
    folder: Path | str, enter: Callable[[str], bool] = bool, above: frozenset[str] = frozenset()
) -> Iterator[str]:
    """Every file under a folder, through links, but for hidden files and editors' backups."""
    real = os.path.realpath(folder)
    if real in above or not os.path.isdir(real):
        return
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith((".", "__pycache__")) or entry.name.endswith("~"):
            continue
        if entry.is_dir() and enter(entry.path):
            yield from walk(entry.path, enter, above | {real})
        elif entry.is_file():
            yield entry.path


def _holds_sources(folder: str) -> bool:
    is_made = any(os.path.exists(f"{folder}/{name}") for name in NOT_SOURCES)
    is_foreign = folder.endswith("/node_modules") or is_installed(folder)
    return os.access(folder, os.R_OK) and not (is_made or is_foreign)


def relative(root: Path | str, path: Path | str) -> str:
    """A path as the course knows it: from its root, or in full if it lies elsewhere."""
    return str(path).removeprefix(f"{root}{os.sep}") if str(path) != str(root) else "."


class Course:
    """The folder that holds mkdocs.yml, as it stands during one build."""

    def __init__(self, settings: Path) -> None:
        self.root = settings.parent.resolve()
        self.settings = self.root / settings.name
        self.cache = self.root / ".cache" / "coursepress"

    def files(self, folder: str) -> list[str]:
        return [relative(self.root, path) for path in walk(self.root / folder)]

    def data_files(self) -> list[str]:
        """All the author's files but the examples, the pages and the settings."""
        others = {*SETTINGS, *(x.path for x in self.examples.values())}
        return [path for path in self._sources if path not in others and not path.endswith(".md")]

    @cached_property
    def _sources(self) -> list[str]:
        return [relative(self.root, path) for path in walk(self.root, _holds_sources)]

    @cached_property
    def quoted_values(self) -> set[tuple[str, str]]:
        """The example, and the `variable` or `variable[key]`, of each @value in the course."""
        pages = [self.root / path for path in self._sources if path.endswith(".md")]
        texts = [page.read_text("utf-8", "replace") for page in pages]
        texts += [cell.source for example in self.examples.values() for cell in example.cells]
        return {
            (unicodedata.normalize("NFC", name), variable + (key and f"[{key}]"))
            for text in texts
            for name, variable, key in VALUE.findall(text)
        }

    @cached_property
    def examples(self) -> dict[str, Example]:
        found: dict[str, Example] = {}
        for path in self.files("examples"):
            if path.endswith(CODE_SUFFIXES) and "/_" not in path:
                # macOS stores an accent apart from its letter; people type them as one.
                name = unicodedata.normalize("NFC", path.split("/", 1)[1].rsplit(".", 1)[0])
                if twin := found.get(name):
                    message = f'{twin.path} is also named "{name}". Rename one of them.'
                    found[name] = Example(name, path, fault=Fault(path, 1, message))
                else:
                    found[name] = self.read_example(name, path)
        return found

    def read_example(self, name: str, path: str) -> Example:
        data = (self.root / path).read_bytes()
        try:
            if path.endswith(".py"):
                text = decode_source(data)
                found = cells.script_cells(text)
            else:
                text = data.decode("utf-8-sig")
                found = cells.notebook_cells(text)
            if not (fault := gaps.fault_in(path, found)):
                return Example(name, path, text, found)
        except SyntaxError as error:
            message = f"{type(error).__name__}: {error.msg}"
            if (error.text or "").lstrip().startswith(("%", "!")):
                message += ". Magics work only in .ipynb files."
            elif "encoding" in error.msg:
                message += ". Save the file as UTF-8."
            fault = Fault(path, error.lineno or 1, message)
        except UnicodeDecodeError as error:
            fault = not_utf8(path, error)
        except json.JSONDecodeError as error:
            fault = Fault(path, error.lineno, f"this notebook is not valid JSON: {error.msg}")
        except RecursionError, MemoryError:
            fault = Fault(path, 1, "this is nested more deeply than Python can read")
        except KeyError, TypeError, AttributeError, ValueError:
            fault = Fault(path, 1, "this is neither Python source nor a version 4 notebook")
        return Example(name, path, fault=fault)


def example_named(examples: Mapping[str, Example], name: str) -> Example:
    name = unicodedata.normalize("NFC", name)
    if name not in examples:
        raise MarkupError(f'there is no example "{name}".{suggestion(name, examples)}')
    return examples[name]


def cell_named(example: Example, name: str) -> int:
    """The index of the one cell that has a name."""
    name = unicodedata.normalize("NFC", name)
    found = [index for index, cell in enumerate(example.cells) if name in cell.names]
    if len(found) > 1:
        lines = " and ".join(str(example.cells[index].line) for index in found)
        twins = f'{len(found)} cells named "{name}"'
        raise MarkupError(f"{example.path} has {twins}, at lines {lines}. Rename one.")
    if not found:
        known = [known for cell in example.cells for known in cell.names]
        raise MarkupError(f'{example.path} has no cell "{name}".{suggestion(name, known)}')
    return found[0]
