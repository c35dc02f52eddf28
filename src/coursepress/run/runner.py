"""Bring the stored runs up to date, and report on each example as it goes."""

import textwrap
from collections.abc import Collection, Iterator

from coursepress.faults import Fault
from coursepress.progress import log, timed
from coursepress.read.course import Course, Example
from coursepress.run import plan
from coursepress.run.server import Server
from coursepress.run.worker.job import Job, Result
from coursepress.store.dependencies import Dependencies, locate
from coursepress.store.runs import PLOTLY, Run, RunStore
from coursepress.store.store import Store


class Runner:
    """One round of runs. Afterwards each chosen example has a run in `done` or one of `faults`."""

    def __init__(
        self, course: Course, store: Store, names: Collection[str], force: bool = False
    ) -> None:
        self._course, self._store, self._runs = course, store, RunStore(course, store)
        self.server: Server | None = None  # it may have been started ahead of time
        self.finished: dict[str, Result] = {}  # of the jobs that have been run ahead of time
        self.done: dict[str, Run] = {}
        self.faults: list[Fault] = []
        self.dependencies: dict[str, Dependencies] = {}  # of the runs made, even those that failed
        self._statuses = self._runs.statuses()  # of all, so that pruning spares their runs
        self.jobs: list[Job] = []
        for name in [name for name in course.examples if name in names]:
            example, status = course.examples[name], self._statuses[name]
            if example.fault:
                self.faults.append(example.fault)
            elif status.run and not status.reason and not force:
                self.done[name] = status.run
            else:
                self.jobs.append(plan.job_for(course, example))

    def run(self, workers: int, timeout: float) -> Iterator[tuple[Example, Run]]:
        """Yield the stored runs that are fresh, and then each new one as it ends."""
        with timed("Examples") as notes:
            reused = len(self.done)
            yield from [(self._course.examples[name], run) for name, run in self.done.items()]
            if self.jobs:
                yield from self._run_jobs(workers, timeout)
                self._refuse_shared_files()
            self._runs.hashes.save()
            notes += [f"{len(self.done) - reused} ran", f"{reused} reused"]
            notes += [f"{len(self.faults)} failed"] if self.faults else []
        self.faults.sort(key=str)

    def expects_plotly(self) -> bool:
        """Whether a job is likely to show a Plotly figure."""
        return any(
            any(PLOTLY in output.get("data", {}) for cell in run.outputs for output in cell)
            if (run := self._statuses[job.name].run)
            else "plotly" in job.libraries
            for job in self.jobs
        )

    def announce(self, job: Job) -> None:
        log.info("Running %s: %s", job.name, self._statuses[job.name].reason or "forced")

    def start_spare(self) -> Server:
        """A server that imports now what the same jobs will need: 1 s with scikit-learn."""
        return Server(plan.shared_preload(self.jobs), self._store.environment)

    def _results(self, workers: int, timeout: float) -> Iterator[tuple[Job, Result | None]]:
        yield from [(x, self.finished[x.name]) for x in self.jobs if x.name in self.finished]
        if not (jobs := [job for job in self.jobs if job.name not in self.finished]):
            return
        server, environment = self.server, self._store.environment
        if server and (server.environment != environment or not plan.suits(server.preloaded, jobs)):
            server.dismiss()
            server = None
        self.server = server or Server([], environment)
        seconds = {name: x.run.seconds if x.run else 0 for name, x in self._statuses.items()}
        jobs = plan.in_order(jobs, seconds)
        yield from self.server.run(self._course.root, jobs, workers, timeout)

    def _run_jobs(self, workers: int, timeout: float) -> Iterator[tuple[Example, Run]]:
        for job, result in self._results(workers, timeout):
            if result is None:
                self.announce(job)
                continue
            if errors := textwrap.indent(result.stderr, "  "):
                log.info("%s wrote to standard error:\n%s", job.path, errors)
            self.dependencies[job.name] = result.run.dependencies
            if result.fault:
                self.faults.append(result.fault)
                continue
            example = self._course.examples[job.name]
            self.done[job.name] = self._runs.save(example, result.run)
            log.info("Ran %s in %.1f s", job.name, result.run.seconds)
            yield example, self.done[job.name]

    def _refuse_shared_files(self) -> None:
        """The build fails if one example changes a file that another has read."""
        examples = self._course.examples
        writers = {path: name for name, x in self.dependencies.items() for path in x.written}
        for name, run in self.done.items():
            read = run.dependencies.read
            for path in (writers.keys() & read.keys()) - run.dependencies.written.keys():
                if self._runs.hashes.digest(locate(self._course.root, path)) != read[path]:
                    message = (
                        f"it reads {path}, which {examples[writers[path]].path} has just changed. "
                        "Examples run in any order: put what they share in a module."
                    )
                    self.faults.append(Fault(examples[name].path, 1, message))
