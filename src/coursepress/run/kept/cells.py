"""Inside a kept process: remember what each cell bound, and run again those that are edited."""

import signal
import time
import types
from collections import Counter
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path
from typing import Any

from coursepress.read.cells import Cell
from coursepress.run.kept import exits, guard
from coursepress.run.kept.messages import Start, code_of
from coursepress.run.plan import PRELOADABLE
from coursepress.run.worker import script, values
from coursepress.run.worker.display import Display
from coursepress.run.worker.paths import PathHider
from coursepress.run.worker.tasks.names import read_and_bound

QUICK = 0.3  # seconds for all the cells that run only because they read what an edited one binds
PLAIN = (types.NoneType, bool, int, float, complex, str, bytes, range, types.FunctionType)


@dataclass
class Step:
    """A cell of the example, as this process last saw it."""

    cell: Cell
    is_done: bool = False
    seconds: float = 0
    bound: dict[str, Any] = field(default_factory=dict)


class KeptScript(script.Script):
    """Runs as any script does. Then it waits for edits instead of exiting.

    An edited cell finds each name bound as the cells above it left it, even if a later cell has
    used the name again. What a later cell has changed inside an object stays changed.
    """

    def __init__(self, start: Start, file: str, main: types.ModuleType, display: Display) -> None:
        super().__init__(file, main, display)
        self._start, self._steps = start, list[Step]()
        self._at_start, self._at_end = dict(self._namespace), dict[str, Any]()
        self._replaced: list[dict[str, Any]] = []  # by each cell: the values that it bound anew
        self._may_stop = False
        if start.is_warm_up:
            guard.discard_writes(start.plan.scratch)

    def run(self, cell: Cell) -> None:
        namespace, start = self._namespace, time.monotonic()
        before, rebound = {*namespace}, names_in(cell.source)[1] & namespace.keys()
        self._replaced.append({x: namespace[x] for x in rebound if _is_inert(namespace[x])})
        self._steps.append(step := Step(cell))
        super().run(cell)
        step.is_done, step.seconds = True, time.monotonic() - start
        step.bound = dict.fromkeys(rebound | (namespace.keys() - before))  # `exit` adds the values

    def shut_down(self) -> None:
        # IPython empties a notebook's namespace. Files and their like must close as usual.
        self._at_end = {x: y for x, y in self._namespace.items() if not hasattr(type(y), "__del__")}
        super().shut_down()

    def exit(self) -> None:
        state = self._at_end | self._namespace
        for step, replaced in reversed([*zip(self._steps, self._replaced, strict=True)]):
            step.bound = {name: state[name] for name in step.bound if name in state}
            state |= replaced
        del state
        self._at_end, self._replaced = {}, []
        exits.allow_threads_again()
        guard.discard_writes(self._start.plan.scratch)
        signal.signal(signal.SIGINT, self._stop)
        while True:
            self._try(self._display.events.recv())

    def _stop(self, *_: object) -> None:
        """A newer edit waits. The signal is repeated, so it need not break into a message."""
        if self._may_stop and not self._display.lock.locked():
            self._may_stop = False
            raise KeyboardInterrupt

    def _try(self, cells: list[Cell]) -> None:
        plan, old, fault = self._start.plan, self._steps, None
        script.set_source(self._file, cells)
        self._namespace.clear()
        self._namespace.update(self._at_start)
        self._steps, same = [], _same_cells(old, cells)
        changed: set[str] = set()
        time_left = QUICK
        for index, cell in enumerate(cells):
            step = old[same[index]] if index in same else Step(cell)
            reads_edit = bool(changed) and not changed.isdisjoint(names_in(cell.source)[0])
            if not fault and (not step.is_done or (reads_edit and step.seconds <= time_left)):
                time_left -= step.seconds
                step = Step(cell)
                try:
                    self._run_again(step)
                except BaseException as error:
                    fault = script.fault_for(plan.root, replace(plan.jobs[0], cells=cells), error)
                    self._display.figures.flush()
                changed |= step.bound.keys()
            else:
                self._display.send("repeat", same.get(index))
                self._namespace.update(step.bound)
                changed -= step.bound.keys()
            self._steps.append(step)
        found = values.collect_values(self._namespace, PathHider(Path(self._file).parent).hide)
        self._display.send("end", script.Ending(fault, found, Counter(), set()))

    def _run_again(self, step: Step) -> None:
        before, start = dict(self._namespace), time.monotonic()
        self._may_stop = True
        try:
            super().run(step.cell)
        finally:
            self._may_stop = False
        step.is_done, step.seconds = True, time.monotonic() - start
        own = names_in(step.cell.source)[1]
        step.bound = {
            name: value
            for name, value in self._namespace.items()
            if name in own or before.get(name, before) is not value
        }


@cache
def names_in(source: str) -> tuple[set[str], set[str]]:
    """Those that a cell reads, and those that it binds."""
    return read_and_bound([source])


def _same_cells(steps: list[Step], cells: list[Cell]) -> dict[int, int]:
    """For each cell that is not edited, the index that it had."""
    before, now = [code_of(step.cell) for step in steps], [*map(code_of, cells)]
    blocks = SequenceMatcher(None, before, now, autojunk=False).get_matching_blocks()
    return {new + n: old + n for old, new, size in blocks for n in range(size)}


def _is_inert(value: Any, depth: int = 3) -> bool:
    """Whether a run cannot tell that a value lives on. An open file, for one, would not close."""
    kind = type(value)
    if kind in (list, tuple, set, dict):
        items = [*value, *value.values()] if kind is dict else value
        return depth > 0 and len(value) < 10_000 and all(_is_inert(x, depth - 1) for x in items)
    if hasattr(kind, "__del__"):
        return False
    if hasattr(kind, "__dataclass_fields__") and hasattr(value, "__dict__"):
        return _is_inert(vars(value), depth)
    return kind in PLAIN or str(kind.__module__).partition(".")[0] in PRELOADABLE
