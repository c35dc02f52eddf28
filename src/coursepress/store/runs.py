"""Stored runs, and the reasons for which one is out of date."""

import json
import posixpath
from collections import defaultdict
from typing import Any, NamedTuple

from coursepress.read.course import Course, Example
from coursepress.store import fingerprints
from coursepress.store.fingerprints import ABSENT
from coursepress.store.products import Products, Snapshot, differences
from coursepress.store.shelves import Store, digest

Output = dict[str, Any]  # as in a notebook file


class Run(NamedTuple):
    """What an example gave, and everything that it depended on."""

    cells: list[bytes]  # each code cell's outputs as one line of JSON, ready for a notebook file
    values: dict[str, Any]
    seconds: float
    libraries: list[str]  # the top-level packages that its code imports
    files: dict[str, list[str]]  # the digests that each file may have: as read, or as then written
    listings: dict[str, list[str]]
    outlines: dict[str, list[str]]  # the same for paths that it only looked at
    code: str
    environment: str
    data: str  # the key of a snapshot of all the data under examples/

    @property
    def outputs(self) -> list[list[Output]]:
        return [json.loads(cell) for cell in self.cells]


class Status(NamedTuple):
    """An example is fresh if there is no reason to run it. If there is, `run` is its latest."""

    run: Run | None
    reason: str = ""


class Runs:
    """The store's runs, held against the course as it is now."""

    def __init__(self, course: Course, store: Store) -> None:
        self._course, self._store = course, store
        self.hashes = fingerprints.Hashes(course.root, store)
        self.products = Products(store, self.hashes)
        self.environment = fingerprints.of_environment()
        self.data = self.snapshot()
        self._data_key = digest(self.data)
        self._now: Snapshot = dict(self.data)
        self._keys: defaultdict[str, list[str]] = defaultdict(list)
        for key in store.keys("runs"):
            self._keys[key.partition("-")[0]].append(key)

    def snapshot(self) -> Snapshot:
        return {path: self.hashes(path) for path in self._course.data_files()}

    def status(self, example: Example) -> Status:
        if example.fault:
            return Status(None, str(example.fault))
        latest = None
        for key in self._keys[_prefix(example)]:
            if stored := self._store.peek("runs", key):
                about, *cells = stored.split(b"\n")
                run = Run(cells, **json.loads(about))
                status = Status(run, self._reason(example, run))
                if not status.reason:
                    self._store.keep("runs", key)
                    self._store.keep("data", run.data)
                    return status
                latest = latest or status
        return latest or Status(None, "it has no stored run")

    def save(self, example: Example, outputs: list[list[Output]], **about: Any) -> Run:
        about |= {"code": _code(example), "environment": self.environment, "data": self._data_key}
        run = Run([json.dumps(cell).encode() for cell in outputs], **about)
        if not self._store.get("data", run.data):
            self._store.put_json("data", run.data, self.data)
        inputs = digest(run.code, run.environment, run.data, run.files, run.listings, run.outlines)
        lines = [json.dumps(about).encode(), *run.cells]
        self._store.put("runs", f"{_prefix(example)}-{inputs}", b"\n".join(lines))
        return run

    def _reason(self, example: Example, run: Run) -> str:
        if run.code != _code(example):
            return "its code changed"
        if run.environment != self.environment:
            return "the installed packages changed"
        for path, accepted in run.files.items():
            if self._digest(path) not in accepted:
                return self._change(path, accepted[0])
        for folder, names in run.listings.items():
            for name in sorted({*names} ^ {*fingerprints.listing(self._course.root / folder)}):
                path = posixpath.normpath(f"{folder}/{name}")
                if not self.products.explains(path):
                    return f"{path} {'is gone' if name in names else 'is new'}"
        for path, accepted in run.outlines.items():
            now = fingerprints.outline(self._course.root / path)
            if now not in accepted and not self.products.explains(path):
                return self._change(path, accepted[0])
        if run.data != self._data_key:
            then = json.loads(self._store.peek("data", run.data) or "null")
            if then is None:
                return "the data under examples/ changed"
            for path in differences(then, self.data):
                if path not in run.files and not self.products.explains(path):
                    return self._change(path, then.get(path, ABSENT))
        return ""

    def _digest(self, path: str) -> str:
        if path not in self._now:
            self._now[path] = self.hashes(path)
        return self._now[path]

    def _change(self, path: str, then: str) -> str:
        if then == ABSENT:
            return f"{path} is new"
        return f"{path} {'is gone' if self._digest(path) == ABSENT else 'changed'}"


def _prefix(example: Example) -> str:
    """A run that was stored with other fields is not found, and so is made again."""
    return digest(example.path, list(Run.__annotations__))


def _code(example: Example) -> str:
    return digest([[cell.source, "raises-exception" in cell.tags] for cell in example.code])
