"""Note, as an example runs, what each of its tasks takes from the cells above it."""

import ast
import contextlib
import sys
import types
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from coursepress.faults import Fault
from coursepress.read import gaps
from coursepress.read.cells import Cell
from coursepress.run.worker.job import Job
from coursepress.run.worker.tasks import names
from coursepress.run.worker.tasks.packing import NotPortableError, pack

TOOL = 4  # an id of sys.monitoring that no debugger or profiler takes


@dataclass
class Record:
    """What the run of an example knows about a task. `Run.tasks` has its fields."""

    index: int  # among the example's code cells, like every number below
    obstacle: str = ""  # why it cannot run in a browser, if it cannot
    imports: list[tuple[int, str]] = field(default_factory=list)  # each with its cell
    variables: str = ""  # packed
    origins: dict[str, list[int]] = field(default_factory=dict)  # the cells behind each variable
    given: list[str] = field(default_factory=list)  # those that not only its checks read
    is_reached: bool = False  # whether the run came to a line between the markers
    traces: list[str] = field(default_factory=list)  # the Plotly types in its picture


def misplaced(job: Job) -> Fault | None:
    """The first task without a check, or check without a task."""
    for above, cell in zip([None, *job.cells], job.cells, strict=False):
        is_check = "check" in cell.tags
        if is_check and gaps.is_task(cell):
            message = "a check cannot have a gap. Put the check in a cell below the task."
        elif gaps.is_task(cell) and not gaps.checks_of(cell, job.cells):
            message = 'this task has no check. Add a cell below it, with tags=["check"].'
        elif is_check and not (above and (gaps.is_task(above) or "check" in above.tags)):
            message = (
                'this check has no task just above it. Mark a gap there with "### BEGIN SOLUTION" '
                'and "### END SOLUTION", or tag this cell "private".'
            )
        else:
            continue
        return Fault(job.path, cell.line, message)
    return None


class TaskRecorder:
    """Looks at the namespace between cells, and changes nothing in it."""

    def __init__(self, job: Job, file: str, namespace: dict[str, Any]) -> None:
        self.records: list[Record] = []
        self._job, self._file, self._namespace = job, file, namespace
        self._code = {
            index: [x.source for x in (cell, *gaps.checks_of(cell, job.cells))]
            for index, cell in enumerate(job.cells)
            if gaps.is_task(cell)
        }
        self._needs = {index: names.read_and_bound(x)[0] for index, x in self._code.items()}
        self._packed: dict[str, int] = {}  # the hash of each value, when it was last seen
        self._origins: dict[str, set[int]] = {}

    @contextlib.contextmanager
    def watching(self, index: int) -> Iterator[None]:
        """Surrounds the run of one cell."""
        if index in self._code:
            self.records.append(self._record(index))
        if index in self._code or (self.records and "check" in self._job.cells[index].tags):
            with self._watching_lines(self.records[-1]):
                yield
        else:
            yield
        if later := [needs for task, needs in self._needs.items() if task > index]:
            self._note_changes(index, set().union(*later))

    def _note_changes(self, index: int, wanted: set[str]) -> None:
        """What a cell makes or changes comes from that cell, and from all that the cell reads."""
        read, bound = names.read_and_bound([self._job.cells[index].source])
        sources = {index}.union(*(self._origins.get(name, ()) for name in read))
        for name in (wanted | read | bound) & self._namespace.keys():
            value, before = self._namespace[name], self._packed.pop(name, None)
            with contextlib.suppress(NotPortableError):
                self._packed[name] = hash(pack(value))
            if isinstance(value, types.ModuleType):
                self._origins.pop(name, None)
            elif name in bound:
                self._origins[name] = sources
            elif self._packed.get(name) != before:
                self._origins[name] = self._origins.get(name, set()) | sources

    def _record(self, index: int) -> Record:
        for source in self._code[index]:
            for module, _ in names.imports_in(ast.walk(names.tree_of(source))):
                if not self._is_portable(module):
                    return Record(index, f"it imports {module}")
        needed = sorted(self._needs[index] & self._namespace.keys())
        variables = {name: self._namespace[name] for name in needed}
        for subject, value in [*variables.items(), ("the set of its variables", variables)]:
            try:
                packed = pack(value)
            except NotPortableError as error:
                return Record(index, f"{subject} {error}")
        imports = [
            (number, statement)
            for number, cell in enumerate(self._job.cells[:index])
            for module, statement in names.imports_in(_outside_gaps(cell))
            if self._is_portable(module)
        ]
        origins = {name: sorted(self._origins.get(name, ())) for name in needed}
        own = names.read_and_bound(self._code[index][:1])[0]
        return Record(index, "", imports, packed, origins, [x for x in needed if x in own])

    def _is_portable(self, module: str) -> bool:
        return names.is_in_browser(module) and module.partition(".")[0] not in self._job.local_names

    @contextlib.contextmanager
    def _watching_lines(self, record: Record) -> Iterator[None]:
        """Up to the first line of the answer, a run with the gap open would be this same run."""
        task = self._job.cells[record.index]
        edges = [
            task.line + task.source.count("\n", 0, marker.start())
            for marker in gaps.MARKER.finditer(task.source)
        ]
        answer = {n for pair in zip(edges[::2], edges[1::2], strict=True) for n in range(*pair)}

        def note(code: types.CodeType, line: int) -> object:
            record.is_reached |= line in answer and code.co_filename == self._file
            return sys.monitoring.DISABLE  # so each line costs one call, however often it runs

        sys.monitoring.use_tool_id(TOOL, "coursepress")
        sys.monitoring.register_callback(TOOL, sys.monitoring.events.LINE, note)
        sys.monitoring.set_events(TOOL, sys.monitoring.events.LINE)
        try:
            yield
        finally:
            sys.monitoring.free_tool_id(TOOL)


def _outside_gaps(cell: Cell) -> list[ast.stmt]:
    return names.tree_of(gaps.with_gap(cell).source).body
