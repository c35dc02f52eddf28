"""Watch one example from outside: collect what it says, time it, and leave no process behind."""

import contextlib
import ctypes
import os
import select
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from multiprocessing.connection import Connection, Pipe
from multiprocessing.reduction import recv_handle
from pathlib import Path

import psutil

from coursepress.faults import Fault
from coursepress.run.worker import script, syscalls
from coursepress.run.worker.job import Job, Plan, Result
from coursepress.run.worker.openings import openings
from coursepress.run.worker.paths import PathHider
from coursepress.run.worker.recorder import Recorder
from coursepress.run.worker.transcript import Screen, Transcript
from coursepress.run.worker.variables import Variables
from coursepress.store.runs import Run
from coursepress.store.terminal import without_colours

BUILDER = 0  # the standard input, which closes when the builder ends
PR_SET_CHILD_SUBREAPER = 36
CHUNK = 1 << 20  # more than a pipe holds


def supervise(plan: Plan, job: Job, variables: Variables, private: int) -> Result:
    """Run a job in a child that has no access to the file descriptor `private`."""
    watch = start(plan, job, variables, private, script.Script, Recorder)
    try:
        status = watch.until_exit(watch.started + plan.timeout)
    finally:
        kill_all(watch.worker)
    return result_of(plan, job, variables, watch, status)


def start(
    plan: Plan,
    job: Job,
    variables: Variables,
    private: int,
    new_script: script.NewScript,
    new_recorder: Callable[[Path, str], Recorder],
) -> Watch:
    if sys.platform == "linux":  # adopt what the example abandons, so that it can be found
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    (out, out_end), (err, err_end), (events, events_end) = os.pipe(), os.pipe(), Pipe()
    worker = os.fork()
    if not worker:
        try:
            os.setpgid(0, 0)
            for target, source in enumerate([os.open(os.devnull, os.O_RDONLY), out_end, err_end]):
                os.dup2(source, target)
                os.close(source)
            for descriptor in (private, out, err):
                os.close(descriptor)
            events.close()
            _run_as_batch()
            script.run(plan.root, job, variables, events_end, new_script)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(out_end)
    os.close(err_end)
    events_end.close()
    transcript = Transcript(PathHider((plan.root / job.path).parent).hide)
    return Watch(worker, out, err, events, transcript, new_recorder(plan.root, job.path))


def result_of(
    plan: Plan, job: Job, variables: Variables, watch: Watch, status: int | None
) -> Result:
    """All that a worker has given. Its status is None if its time ran out."""
    watch.drain()
    seconds, outputs = time.monotonic() - watch.started, watch.transcript.close()
    ending = watch.ending or script.Ending(None, {}, Counter(), set())
    fault = ending.fault and replace(ending.fault, message=without_colours(ending.fault.message))
    if not fault and (status != 0 or not watch.ending):
        line = job.cells[len(outputs) - 1].line if job.cells else 1
        fault = Fault(job.path, line, _how_it_ended(status, plan.timeout))
    code = [*(cell.source for cell in job.cells), *watch.recorder.own_code()]
    dependencies = watch.recorder.dependencies(
        ending.listed_for_imports, variables.fingerprints(ending.variables_read, code)
    )
    outputs += [[]] * (len(job.cells) - len(outputs))
    run = Run(outputs, ending.values, seconds, job.libraries, dependencies, tasks=ending.tasks)
    used = {*dependencies.read, *dependencies.written}
    run = replace(run, openings=openings(plan.root, job, ending.stacks, watch.recorder, used))
    return Result(run, fault, without_colours(watch.errors.text()).rstrip())


def _run_as_batch() -> None:
    """Let no thread push aside the one that woke it: tf.data then stalls 0.1 s in each epoch."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):  # some sandboxes have only one policy
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


class Watch:
    """Reads a worker's output, errors and events, in order: the worker waits after each event."""

    def __init__(
        self,
        worker: int,
        out: int,
        err: int,
        events: Connection,
        transcript: Transcript,
        recorder: Recorder,
    ) -> None:
        self.worker, self.started = worker, time.monotonic()
        self.errors = Screen(lines=200, characters=20_000)
        self.ending: script.Ending | None = None
        self.events, self.transcript, self.recorder = events, transcript, recorder
        self._sinks = {out: lambda data: self.transcript.write(data), err: self.errors.write}

    def until_exit(self, deadline: float) -> int | None:
        """The worker's exit code, or None if its time ran out."""
        while time.monotonic() < deadline:
            if (status := self.step()) is not None:
                return status
        return None

    def step(self) -> int | None:
        """Wait a moment for what the worker says. Gives its exit code, once it has one."""
        channels = [] if self.events.closed else [self.events.fileno()]
        pause = 0.002 if self.ending else 0.05
        ready = select.select([BUILDER, *self._sinks, *channels], [], [], pause)[0]
        if BUILDER in ready:
            raise SystemExit
        self.drain()
        if channels and channels[0] in ready:
            self._receive()
        ended, status = os.waitpid(self.worker, os.WNOHANG)
        return os.waitstatus_to_exitcode(status) if ended else None

    def drain(self) -> None:
        for descriptor in select.select(list(self._sinks), [], [], 0)[0]:
            if data := os.read(descriptor, CHUNK):
                self._sinks[descriptor](data)
            else:
                del self._sinks[descriptor]

    def _receive(self) -> None:
        try:
            event, *arguments = self.events.recv()
            answer = None
            if event == "end":
                self.ending = arguments[0]
            elif event == "listener":
                listening = recv_handle(self.events), self.recorder
                threading.Thread(target=syscalls.listen, args=listening, daemon=True).start()
            elif event in ("record", "assume_everything_is_read"):
                answer = getattr(self.recorder, event)(*arguments)
            else:
                self.recorder.cell += event == "cell"
                getattr(self.transcript, event)(*arguments)
            self.events.send(answer)
        except EOFError, OSError:
            self.events.close()


def kill_all(worker: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(worker, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):  # raised when no child is left
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                for process in psutil.Process().children(recursive=True):
                    with contextlib.suppress(psutil.Error):
                        process.kill()


def _how_it_ended(status: int | None, timeout: float) -> str:
    if status is None:
        return (
            f"this cell was still running after {timeout:g} s. "
            "Make the example faster, or raise the plugin's timeout."
        )
    if status < 0:
        return f"Python crashed in this cell ({signal.strsignal(-status)})"
    return f"Python ended abruptly in this cell, with status {status}"
