"""The builder's end of the fork server."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from coursepress.faults import CourseError
from coursepress.run.worker.job import Job, Plan, Result


class Server:
    """Serves one round of jobs. It imports `preloaded` at once, so it pays to start it early."""

    def __init__(self, preloaded: list[str], environment: str) -> None:
        self.preloaded, self.environment = preloaded, environment
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        # In a session of its own, Ctrl-C and a kill miss the server. It sees its standard input
        # close, however the builder ends, and so it can always clear up after the examples.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "coursepress.run.worker", *preloaded],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ,  # as runs are compared with it, without what C libraries have set
            start_new_session=True,
        )

    def run(
        self, root: Path, jobs: list[Job], workers: int, timeout: float
    ) -> Iterator[tuple[Job, Result | None]]:
        """Yield each job twice: with nothing when it starts, and with its result when it ends."""
        orders, reports = self._process.stdin, self._process.stdout
        assert orders
        assert reports
        with tempfile.TemporaryDirectory() as scratch, self._errors, orders, reports:
            plan = pickle.dumps(Plan(root, Path(scratch), jobs, workers, timeout))
            with suppress(BrokenPipeError), open(orders.fileno(), "wb", closefd=False) as pipe:
                pipe.write(plan)  # if the server has ended, its last error says why
            for _ in range(2 * len(jobs)):
                event, _, detail = reports.readline().decode().strip().partition(" ")
                if event not in ("started", "ended"):
                    cause = detail or self._last_error() or "it was killed"
                    raise CourseError(f"The process that starts the examples ended early: {cause}")
                result = Path(scratch, detail).read_bytes() if event == "ended" else None
                yield jobs[int(detail)], pickle.loads(result) if result else None
        self._process.wait()

    def _last_error(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]

    def cancel(self) -> None:
        """Stop the jobs from another thread, in which case `run` raises an error."""
        assert self._process.stdin
        self._process.kill()
        self._process.stdin.close()

    def dismiss(self) -> None:
        """End a server that was never given jobs."""
        with self._process, self._errors:
            self._process.kill()
