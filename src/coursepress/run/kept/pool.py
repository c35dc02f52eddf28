"""Decide which examples run ahead of the preview's next build, and which processes are kept."""

import threading
import time
from pathlib import Path

import psutil

from coursepress.read.course import Course, Example
from coursepress.run import plan
from coursepress.run.kept.messages import Start, Tried, code_of
from coursepress.run.kept.process import KeptProcess
from coursepress.run.runner import Runner
from coursepress.run.worker.job import Job, Plan, Result
from coursepress.store.dependencies import CurrentState
from coursepress.store.hashes import FileHashes
from coursepress.store.store import Store

MOST_KEPT = 3  # processes. A larger round of runs shares its imports in a fork server.
MOST_MEMORY = min(4 << 30, psutil.virtual_memory().total // 4)  # bytes, for all of them


class Pool:
    """For each example: at most one clean run, and one process that an earlier run has left."""

    def __init__(self, wake: threading.Event) -> None:
        self._wake = wake
        self._clean: dict[str, KeptProcess] = {}  # until a build takes their results
        self._kept: dict[str, KeptProcess] = {}  # one that has ended stays, so as not to be retried
        self._spare: KeptProcess | None = None
        self._last_preload: list[str] | None = None  # the imports of the last clean run

    def use(self, course: Course, workers: int, timeout: float) -> None:
        """Take the course and its settings as they are now."""
        self._root, self._store = course.root, Store(course.cache)
        self._workers, self._timeout = workers, timeout

    def files_changed(self, paths: set[str]) -> None:
        for process in {*self._clean.values(), *self._kept.values()}:
            process.send(paths)

    def cancel_if_obsolete(self, example: Example) -> None:
        self._update_kept()
        clean = self._clean.get(example.name)
        if clean and (example.fault or not same_code(clean.job, example)):
            self._drop_clean(example.name)

    def try_out(self, example: Example) -> bool:
        """Ask for a provisional result, if there is a process to give one."""
        kept = self._kept.get(example.name)
        if not kept or kept.has_ended:
            return False
        kept.used, kept.tried = time.monotonic(), None
        kept.send(example.code)
        return True

    def tried(self, example: Example) -> Tried | None:
        """The answer to `try_out`, once it is there."""
        kept = self._kept.get(example.name)
        return kept.tried if kept and kept.tried and kept.tried.cells == example.code else None

    def run_ahead(self, runner: Runner) -> bool:
        """Start the clean runs of a runner's jobs. Says whether it is time to build."""
        self._update_kept()
        jobs = {job.name: job for job in runner.jobs} if len(runner.jobs) <= MOST_KEPT else {}
        for name, clean in list(self._clean.items()):
            if name not in jobs or clean.is_outdated or not self._suits(clean, jobs[name]):
                self._drop_clean(name)
        for name, job in jobs.items():
            if name not in self._clean and self._running() < self._workers:
                runner.announce(job)
                self._clean[name], self._last_preload = (
                    self._start(job, is_warm_up=False),
                    job.preload,
                )
        return not self._running()

    def take_results(self, jobs: list[Job]) -> dict[str, Result]:
        """The results that are still up to date. The build runs any other job itself."""
        self._update_kept()
        now = CurrentState(self._root, FileHashes(self._store))
        results: dict[str, Result] = {}
        for job in jobs:
            clean = self._clean.get(job.name)
            if clean and clean.result and self._suits(clean, job):
                is_stale = any(now.changed_inputs(clean.result.run.dependencies))
                results |= {} if is_stale else {job.name: clean.result}
        for name in {*self._clean}:
            self._drop_clean(name)
        for job in jobs:  # a kept process would lag behind a run that it had no part in
            if job.name not in results and (kept := self._kept.pop(job.name, None)):
                kept.close()
        return results

    def warm_up(self, course: Course, names: list[str]) -> None:
        """With nothing else to do: get processes for these examples ready, one after another."""
        self._update_kept()
        for name, kept in list(self._kept.items()):
            if kept.is_running and name not in names:
                self._kept.pop(name).close()
        if self._last_preload is not None and not self._spare:
            self._spare = KeptProcess(self._last_preload, self._store.environment, self._wake)
        examples = [
            course.examples.get(name) for name in names[:MOST_KEPT] if name not in self._kept
        ]
        missing = [example for example in examples if example and not example.fault]
        if missing and not any(kept.is_running for kept in self._kept.values()):
            job = plan.job_for(course, missing[0])
            self._kept[job.name] = self._start(job, is_warm_up=True)
            for name in self._kept.keys() & names[:MOST_KEPT]:  # or they would push each other out
                self._kept[name].used = time.monotonic()

    def close(self) -> None:
        for process in filter(None, [*self._clean.values(), *self._kept.values(), self._spare]):
            process.close()

    def _running(self) -> int:
        return sum(clean.is_running for clean in self._clean.values())

    def _suits(self, clean: KeptProcess, job: Job) -> bool:
        """Moving the cells changes nothing but the line of a fault."""
        has_failed = clean.result and clean.result.fault
        is_same = clean.job.cells == job.cells if has_failed else same_code(clean.job, job)
        return is_same and clean.environment == self._store.environment

    def _start(self, job: Job, is_warm_up: bool) -> KeptProcess:
        process, environment = self._spare, self._store.environment
        wanted = job.preload, environment, False
        if process and (process.preloaded, process.environment, process.has_ended) == wanted:
            self._spare = None
        else:
            process = KeptProcess(job.preload, environment, self._wake)
        process.start(Start(Plan(self._root, Path(), [job], 1, self._timeout), is_warm_up))
        if self._spare and not is_warm_up:
            self._spare.close()
            self._spare = None
        return process

    def _drop_clean(self, name: str) -> None:
        clean = self._clean.pop(name)
        if clean is not self._kept.get(name):
            clean.close()

    def _update_kept(self) -> None:
        """Let each clean run that has ended replace the kept process, and keep to the limits."""
        for name, clean in self._clean.items():
            kept = self._kept.get(name)
            # One that failed has not run all its cells, so it is only better than none.
            is_better = clean.result and (not clean.result.fault or not kept or kept.has_ended)
            if is_better and clean is not kept and not clean.has_ended:
                self._kept[name] = clean
                if kept:
                    kept.close()
        count = memory = 0
        for name, kept in sorted(self._kept.items(), key=lambda pair: -pair[1].used):
            if not kept.has_ended:
                count, memory = count + 1, memory + kept.memory
            has_failed = kept.is_warm_up and kept.result and kept.result.fault
            if kept.is_outdated or (count > MOST_KEPT and not kept.has_ended):
                self._kept.pop(name).close()
            elif has_failed or memory > MOST_MEMORY:
                memory -= 0 if kept.has_ended else kept.memory
                kept.close()


def same_code(one: Job | Example, other: Job | Example) -> bool:
    first, second = ([code_of(x) for x in y.cells if x.is_code] for y in (one, other))
    return first == second and one.path == other.path
