"""Supervise an example's run, and then its process for as long as the preview keeps it."""

import os
import signal
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection, Pipe, wait

import psutil

from coursepress.read.cells import Cell
from coursepress.run.kept.cells import KeptScript, names_in
from coursepress.run.kept.guard import Guard, what_is_held
from coursepress.run.kept.messages import Outdated, Ran, Start, Tried
from coursepress.run.worker import supervisor
from coursepress.run.worker.job import Job, Result
from coursepress.run.worker.tasks.proof import prove
from coursepress.run.worker.transcript import Transcript
from coursepress.run.worker.variables import Variables
from coursepress.store.runs import Output

WRITES = "this cell changes a file, which only a whole run may do"


class RerunTranscript(Transcript):
    """A transcript in which a cell that does not run again keeps its outputs."""

    def __init__(self, earlier: Transcript) -> None:
        super().__init__(earlier.hide_paths)
        self._earlier: list[list[Output]] = earlier.cells

    def repeat(self, index: int | None) -> None:
        self.cell()
        self.cells[-1] += [] if index is None else self._earlier[index]


class Keeper:
    """Does what the preview asks (see messages.py), until it or the example's process is gone."""

    def __init__(self, preview: Connection, start: Start, variables: Variables) -> None:
        self._preview, self._start, self._variables = preview, start, variables
        self._plan, (self._job,) = start.plan, start.plan.jobs
        self._edit: list[Cell] | None = None  # the newest that has not been tried
        self._guard = Guard(self._plan.root, self._job.path)
        self._guard.scratch = self._plan.scratch if start.is_warm_up else None
        for cell in self._job.cells:  # now, since the files that a parser looks for would count
            names_in(cell.source)
        new = partial(KeptScript, start), lambda *_: self._guard
        self._watch = supervisor.start(self._plan, self._job, variables, preview.fileno(), *new)

    def serve(self) -> None:
        try:
            result, memory = self._finish(self._job, is_provisional=False)
            self._guard.scratch = self._plan.scratch
            if result.run.tasks and not self._start.is_warm_up:
                result = self._proved(result)
            self._preview.send(Ran(result, memory))
            while memory:
                cells = self._next_edit()
                result, memory = self._try(cells)
                if self._edit is None:
                    self._preview.send(Tried(cells, result, memory))
        finally:
            supervisor.kill_all(self._watch.worker)

    def _next_edit(self) -> list[Cell]:
        while self._edit is None:
            self._wait()
        cells, self._edit = self._edit, None
        return cells

    def _wait(self, *others: Connection) -> None:
        """Until there is an order, or something on another connection."""
        if supervisor.BUILDER in wait([supervisor.BUILDER, self._preview, *others]):
            raise SystemExit
        self._take_orders()

    def _take_orders(self) -> None:
        while self._preview.poll():
            order = self._preview.recv()
            if isinstance(order, list):
                self._edit = order
            elif self._guard.has_read_any(order):
                self._preview.send(Outdated())
                raise SystemExit

    def _try(self, cells: list[Cell]) -> tuple[Result, int]:
        watch, self._guard.has_refused = self._watch, False
        watch.transcript, watch.ending = RerunTranscript(watch.transcript), None
        watch.started = time.monotonic()
        os.kill(watch.worker, signal.SIGCONT)
        watch.events.send(cells)
        result, memory = self._finish(replace(self._job, cells=cells), is_provisional=True)
        if result.fault and self._guard.has_refused:
            result = replace(result, fault=replace(result.fault, message=WRITES))
        return result, memory

    def _finish(self, job: Job, is_provisional: bool) -> tuple[Result, int]:
        """Wait for the last cell. Gives the result, and the memory of the process if it stays."""
        watch, status = self._watch, None
        while status is None and time.monotonic() < watch.started + self._plan.timeout:
            status = watch.step()
            if status is None and watch.ending:
                memory = self._pause()
                return supervisor.result_of(self._plan, job, self._variables, watch, 0), memory
            self._take_orders()
            if status is None and is_provisional and self._edit is not None:
                os.kill(watch.worker, signal.SIGINT)
        supervisor.kill_all(watch.worker)
        return supervisor.result_of(self._plan, job, self._variables, watch, status), 0

    def _pause(self) -> int:
        """Leave nothing running. Gives the worker's memory, or 0 if it could not stay."""
        worker = psutil.Process(self._watch.worker)
        worker.suspend()
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if process != worker:
                    process.kill()
        with suppress(psutil.Error):
            if not what_is_held(worker):
                return int(worker.memory_info().rss)
        supervisor.kill_all(worker.pid)
        return 0

    def _proved(self, result: Result) -> Result:
        """In a fork, since a proof may run the example again and then end all its own children."""
        receiver, sender = Pipe(duplex=False)
        if not os.fork():
            try:
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
                run = partial(supervisor.supervise, self._plan, variables=self._variables)
                self._preview.close()
                sender.send(prove(self._job, result, partial(run, private=sender.fileno())))
            finally:
                os._exit(0)
        sender.close()
        while not receiver.poll():
            self._wait(receiver)
        proved: Result = receiver.recv()
        return proved
