"""The libraries, files and names that an example's published cells use."""

import builtins
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursepress.document.answers import without_answers
from coursepress.document.nodes import EmbeddedCell, Page
from coursepress.document.results import Results
from coursepress.read import gaps
from coursepress.read.cells import Cell
from coursepress.read.course import Example, relative
from coursepress.read.imports import MAGIC, Imports, search_path
from coursepress.run.worker.tasks.names import read_and_bound, tree_of
from coursepress.store import fingerprints
from coursepress.store.dependencies import locate
from coursepress.store.runs import Run
from coursepress.store.store import Store

STRING = re.compile(r"""(["'])(?:\.*/)*(.*?)\1|#.*""")  # without a path's leading dots
RECIPE = fingerprints.publisher("render/needs.py")


@dataclass(frozen=True)
class Needs:
    """What some cells need. Paths are as in a run's dependencies."""

    libraries: list[str]  # top-level modules
    files: list[str]
    folders: list[str]  # those that they write into, and do not make
    lacking_names: list[tuple[int, str, int]]  # a cell's line, the name, the line that makes it


def cells_of(page: Page) -> list[Cell]:
    return [node.cell for node in page.find_all(EmbeddedCell)]


class NeedsFinder:
    """`for_students` has each published example's code cells, without answers."""

    def __init__(self, results: Results, store: Store, pages: list[Page]) -> None:
        self._results, self._store = results, store
        self.examples = {x.path: x for x in results.course.examples.values()}
        self.for_students = {
            page.notebook_of: [x for x in cells_of(without_answers(page)) if x.is_code]
            for page in pages
            if page.notebook_of
        }

    @cached_property
    def only_for_withheld(self) -> set[str]:
        """The files that some example uses, but no cell that students get."""
        used = {path for run in self._results.runs.values() for path in _read_by(run)}
        return used.difference(*(self.find(*x).files for x in self.for_students.items()))

    def find(self, name: str, cells: Sequence[Cell]) -> Needs:
        example, run = self._results.find(name)
        others = self._examples_read_by(run)
        code = [x for x in cells if x.is_code]
        inputs: list[object] = [example.path, [(x.line, x.source) for x in code], run.openings]
        inputs += [run.dependencies.read, list(run.dependencies.written)]
        inputs += [[x.text, repr(self.for_students.get(x.name))] for x in [example, *others]]
        found = self._store.get_or_make_json(
            "needs", lambda: vars(self._work_out(name, code)), RECIPE, *inputs
        )
        return Needs(**found)

    def _examples_read_by(self, run: Run) -> list[Example]:
        return [self.examples[x] for x in _read_by(run) if x in self.examples]

    def _work_out(self, name: str, cells: list[Cell]) -> Needs:
        (example, run), root = self._results.find(name), self._results.course.root
        path, sources = search_path(root, (root / example.path).parent), [x.source for x in cells]
        whole = Imports().follow((x.source for x in example.code), path)
        # An example that is imported counts only as far as it is published.
        unread = {root / x: other for x, other in self.examples.items()}
        own, imported = Imports(modules={*unread}).follow(sources, path), set()
        while found := [x for x in unread if x in whole.modules and x.stem in own.local_names]:
            for file in found:
                other = unread.pop(file)
                own.follow((x.source for x in self.for_students.get(other.name, [])), path)
                imported.add(file)
        modules = set(map(str, own.modules - unread.keys() | imported))

        opened = self._opened(example, cells, {relative(root, x) for x in modules})
        # The published part of a task may name a file, and a loader may have a cache.
        strings = {text for source in sources for _, text in STRING.findall(source)}
        strings = strings.difference(*map(_endings, opened))

        def is_used(file: str) -> bool:
            full = os.path.normpath(locate(root, file))
            is_needed = full in modules if full in map(str, whole.modules) else file in opened
            return is_needed or not strings.isdisjoint(_endings(file))

        files = set(filter(is_used, _read_by(run)))
        # The run may have taken a package of src/ from an installed copy.
        files |= {relative(root, x) for x in modules if x.startswith(f"{root}/src/")}
        written = run.dependencies.written
        folders = {posixpath.dirname(x) for x in written if x[0] not in "/~." and is_used(x)}
        libraries = sorted({x.partition(".")[0] for x in own.libraries})
        folders -= {*written, ""}
        names = list(_lacking_names(example, cells))
        return Needs(libraries, sorted(files - {example.path}), sorted(folders), names)

    def _opened(self, example: Example, cells: list[Cell], modules: set[str]) -> set[str]:
        """The files that were opened while no withheld line was running."""
        run = self._results.runs[example.name]
        held = {
            (example.path, n) for n, (_, is_held) in enumerate(_lines(example, cells)) if is_held
        }
        for other in self._examples_read_by(run):
            lines = _lines(other, self.for_students.get(other.name, []))
            held |= {(other.path, n) for n, is_held in lines if is_held and other is not example}
        return {
            file
            for stack, files in run.openings
            if all(x in {example.path, *modules} for x, _ in stack[:1])
            if held.isdisjoint(map(tuple, stack))
            for file in files
        }


def _read_by(run: Run) -> list[str]:
    """The files that a run read. Of those at an absolute path, only Python modules count."""
    read = [path for path, state in run.dependencies.read.items() if state != fingerprints.ABSENT]
    return sorted(x for x in read if x[0] not in "/~" or x.endswith(".py"))


def _lines(example: Example, cells: list[Cell]) -> Iterator[tuple[int, bool]]:
    """The number of each line of an example's code, and whether the cells lack it."""
    given = {x.line: set(map(str.strip, x.source.split("\n"))) for x in cells}
    for cell in example.code:
        for number, line in enumerate(cell.source.split("\n"), cell.line):
            is_there = line.strip() in given.get(cell.line, ()) or gaps.MARKER.match(line)
            yield number, not is_there


def _endings(path: str) -> set[str]:
    """For a/b/c, those are a/b/c, b/c and c."""
    parts = path.split("/")
    return {"/".join(parts[n:]) for n in range(len(parts))}


def _lacking_names(example: Example, cells: list[Cell]) -> Iterator[tuple[int, str, int]]:
    """The names that some cells read, and that only the example's other cells have made."""
    given = {x.line: x.source for x in cells if x.source}
    defined, makers = set(dir(builtins)), dict[str, int]()
    for_later: dict[str, set[str]] = {}  # a function may read what is made below it
    for cell in example.code if len(given) < len(example.code) else ():
        read, bound = _names_in(cell.source)
        if cell.line not in given:
            makers |= dict.fromkeys(bound, cell.line)
            continue
        read &= _names_in(given[cell.line])[0]  # outside its gaps
        read = read.union(*(for_later.get(x, ()) for x in read)) - defined
        if lacking := read & makers.keys():
            yield cell.line, min(lacking), makers[min(lacking)]
        for_later |= dict.fromkeys(bound, read - lacking)
        defined |= bound


def _names_in(source: str) -> tuple[set[str], set[str]]:
    return read_and_bound([source if tree_of(source).body else MAGIC.sub(r"\1pass", source)])
