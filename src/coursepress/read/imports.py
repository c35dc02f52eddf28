"""What code imports, as far as reading it can tell."""

import ast
import contextlib
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import decode_source
from pathlib import Path

from coursepress.read.cells import parse

MAGIC = re.compile(r"^([ \t]*)((?:\w+ *= *)?[%!?].*|[\w.]+\?+)$", re.MULTILINE)
STANDARD_LIBRARY = (sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))


def is_local(path: str) -> bool:
    """Whether a module's file is somebody's own, rather than Python's or an installed one."""
    return not (
        path.startswith((*STANDARD_LIBRARY, str(Path(__file__).parents[1]) + "/"))
        or "/site-packages" in path
        or "/dist-packages" in path
        or path.endswith(".zip")
    )


def search_path(root: Path, folder: Path) -> list[Path]:
    """Where an example in a folder finds local modules, in order."""
    # The first entry is the folder of the command that is running, which an example never sees.
    inherited = sys.path if sys.flags.safe_path else sys.path[1:]
    return [folder, *(Path(entry) for entry in inherited if is_local(entry)), root / "src"]


@dataclass
class Imports:
    """The imports of some code and of all the local modules that it leads to."""

    libraries: set[str] = field(default_factory=set)  # dotted names that are not local
    modules: set[Path] = field(default_factory=set)
    local_names: set[str] = field(default_factory=set)
    sources: list[str] = field(default_factory=list)

    def follow(self, sources: Iterable[str], path: list[Path], package: str = "") -> "Imports":
        for source in sources:
            self.sources.append(source)
            for name in _names(source, package):
                self.add(name, path)
        return self

    def add(self, name: str, path: list[Path]) -> None:
        parts = name.split(".")
        found = False
        for depth in range(1, len(parts) + 1):
            file = next((f for f in candidates(parts[:depth], path) if f.is_file()), None)
            found = found or bool(file)
            if file and file not in self.modules:
                self.modules.add(file)
                package = ".".join(parts[: depth - (file.name != "__init__.py")])
                with contextlib.suppress(SyntaxError, ValueError):  # the run reports these
                    self.follow([decode_source(file.read_bytes())], path, package)
        (self.local_names if found else self.libraries).add(parts[0] if found else name)


def candidates(parts: list[str], path: Iterable[Path]) -> Iterator[Path]:
    """The files that could be the module with this dotted name."""
    for folder in path:
        yield folder.joinpath(*parts, "__init__.py")
        yield folder.joinpath(*parts[:-1], f"{parts[-1]}.py")


def as_python(source: str) -> tuple[str, ast.Module] | None:
    """A cell and its tree. Its magics become comments, if it takes that to make it Python."""
    with contextlib.suppress(SyntaxError):
        return source, parse(source)
    text = MAGIC.sub(r"\1pass  # \2", source)
    with contextlib.suppress(SyntaxError):
        return text, parse(text)
    return None


@cache
def _names(source: str, package: str) -> list[str]:
    python = as_python(source)
    return _imported_by(python[1], package) if python else []


def _imported_by(node: ast.AST, package: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        above = package.split(".")[: package.count(".") + 2 - node.level] if node.level else []
        module = ".".join(filter(None, [*above, node.module]))
        return [f"{module}.{alias.name}".removesuffix(".*") for alias in node.names if module]
    only_for_types = isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING")
    inside = node.orelse if only_for_types else ast.iter_child_nodes(node)  # type: ignore[attr-defined]
    statements = [child for child in inside if not isinstance(child, ast.expr)]
    return [name for child in statements for name in _imported_by(child, package)]
