"""What the builder asks of the fork server."""

from pathlib import Path
from typing import NamedTuple

from coursepress.read.cells import Cell


class Job(NamedTuple):
    name: str
    path: str
    cells: list[Cell]
    preload: list[str]  # modules that the server may import before it forks
    local_names: list[str]  # top-level imports that are the course's own
    libraries: list[str]  # the other top-level imports


class Plan(NamedTuple):
    root: Path
    scratch: Path  # where the result of job N goes, as a file named N
    jobs: list[Job]
    workers: int
    timeout: float
