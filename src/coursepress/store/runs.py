"""Stored runs, and the reasons for which one is out of date."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any

from coursepress.read.course import Course, Example
from coursepress.store.dependencies import CurrentState, Dependencies
from coursepress.store.fingerprints import digest
from coursepress.store.hashes import FileHashes
from coursepress.store.store import Store

PLOTLY, JSON = "application/vnd.plotly.v1+json", "application/json"
Output = dict[str, Any]  # as in a notebook file
Value = dict[str, Any]  # its `value` and `text`, or a dict's `entries`, or what it is `instead`
NOT_STORED = {"instead": "a value that the store keeps only if a .md file of the course quotes it"}
UPDATED_BY = "coursepress_updated_by"  # in a display's metadata: a later code cell, from 0
SHORTEST_SECRET = 4  # characters


@dataclass(frozen=True)
class Run:
    """What an example gave, and what that depended on."""

    outputs: list[list[Output]]  # for each code cell
    values: dict[str, Value]
    seconds: float
    libraries: list[str]  # the top-level packages that its code imports
    dependencies: Dependencies
    outputs_digest: str = ""  # once it is stored
    tasks: list[dict[str, Any]] = field(default_factory=list)  # see run/worker/tasks/record.py
    openings: list[Any] = field(default_factory=list)  # see run/worker/openings.py


@dataclass(frozen=True)
class Status:
    """An example is fresh if there is no reason to run it. If there is, `run` is its latest."""

    run: Run | None
    reason: str = ""


class RunStore:
    """The store's runs, compared with the course as it is now."""

    def __init__(self, course: Course, store: Store) -> None:
        self._course, self._store = course, store
        self.hashes = FileHashes(store)

    def statuses(self) -> dict[str, Status]:
        keys = defaultdict(list)
        for key in self._store.keys("runs"):
            keys[key.partition("-")[0]].append(key)
        now = CurrentState(self._course.root, self.hashes)
        statuses = {
            name: self._by_inputs(example, keys[_example_key(example)], now)
            for name, example in self._course.examples.items()
        }
        current = {name: x.run for name, x in statuses.items() if x.run and not x.reason}
        left = defaultdict(set)
        for run in current.values():
            for path, state in run.dependencies.written.items():
                left[path].add(state)
        for name, run in current.items():
            statuses[name] = Status(run, next(now.changed_outputs(run.dependencies, left), ""))
        return statuses

    def save(self, example: Example, run: Run) -> Run:
        """Store a run, but no value that may be a secret, unless a page quotes it."""
        values = json.loads(json.dumps(run.values))
        code = "\n".join(cell.source for cell in example.code)
        from_environment = {os.environ.get(name, "") for name in run.dependencies.variables}
        from_environment = {text for text in from_environment if len(text) >= SHORTEST_SECRET}
        for name, value in list(each_value(values)):
            text = value.get("text", "")
            is_private = isinstance(value.get("value"), str) or text in from_environment
            if is_private and text not in code and not self._is_quoted(example, name):
                value.clear()
                value.update(NOT_STORED)
            for key in from_environment & value.get("entries", {}).keys():
                if not self._is_quoted(example, f"{name}[{key}]"):
                    del value["entries"][key]
        run = replace(run, values=values, outputs_digest=digest(run.outputs))
        inputs = digest(vars(replace(run.dependencies, written={})))
        key = "-".join([_example_key(example), _code_key(example), self._store.environment, inputs])
        self._store.put_json("runs", key, vars(run) | {"dependencies": vars(run.dependencies)})
        return run

    def _by_inputs(self, example: Example, keys: list[str], now: CurrentState) -> Status:
        if example.fault:
            return Status(None, str(example.fault))
        latest = None
        for key in keys:
            if stored := self._store.peek("runs", key):
                saved = json.loads(stored)
                run = Run(**saved | {"dependencies": Dependencies(**saved["dependencies"])})
                status = Status(run, next(self._reasons(example, key, run, now), ""))
                if not status.reason:
                    self._store.mark_used("runs", key)
                    return status
                latest = latest or status
        return latest or Status(None, "it has no stored run")

    def _reasons(self, example: Example, key: str, run: Run, now: CurrentState) -> Iterator[str]:
        _, code, environment, _ = key.split("-")
        if code != _code_key(example):
            yield "its code changed"
        if environment != self._store.environment:
            yield "the installed packages changed"
        yield from now.changed_inputs(run.dependencies)
        for name, value in each_value(run.values):
            if value == NOT_STORED and self._is_quoted(example, name):
                yield f"its value {name} is newly quoted"

    def _is_quoted(self, example: Example, name: str) -> bool:
        """The first call reads every page, so any cheaper test should come before it."""
        return (example.name, name) in self._course.quoted_values


def each_value(values: dict[str, Value]) -> Iterator[tuple[str, Value]]:
    """Each variable and each entry of a dict, under the name by which a page quotes it."""
    for name, value in values.items():
        yield name, value
        for key, entry in value.get("entries", {}).items():
            yield f"{name}[{key}]", entry


def _example_key(example: Example) -> str:
    """A run that was stored with other fields is not found, and so is made again."""
    return digest(example.path, [x.name for x in (*fields(Run), *fields(Dependencies))])


def _code_key(example: Example) -> str:
    tags = {"raises-exception", "check"}  # those that change the run
    return digest([[cell.source, sorted(tags & {*cell.tags})] for cell in example.code])
