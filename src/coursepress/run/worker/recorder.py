"""Turn an example's accesses to files into the dependencies of its run."""

import os
import threading
from collections import Counter
from enum import Enum
from pathlib import Path
from typing import TypeVar

from coursepress.read import installed
from coursepress.read.course import Course, relative, walk
from coursepress.store import fingerprints
from coursepress.store.dependencies import Dependencies

T = TypeVar("T")

NOT_DATA = ("/proc/", "/sys/", "/dev/", "/etc/ld.so.cache")  # the last only lists the libraries


class Access(Enum):
    """What a system call does with a path."""

    PROBE = "probe"  # whether it exists, or how large it is
    READ = "read"  # a file's content, or a folder's names
    WRITE = "write"  # the old content has no effect
    UPDATE = "update"  # it is read and then written
    CREATE = "create"  # it is written, unless it exists
    MOVE_TO = "move_to"  # it is written, with all that is inside it


def access_of(flags: int) -> Access:
    """What `open` does with these flags."""
    if flags & getattr(os, "O_PATH", 0):
        return Access.PROBE
    if flags & os.O_ACCMODE == os.O_RDONLY:
        return Access.READ
    if flags & os.O_DIRECTORY:  # a temporary file without a name
        return Access.PROBE
    if flags & os.O_EXCL:
        return Access.CREATE
    is_read = flags & os.O_ACCMODE == os.O_RDWR and not flags & os.O_TRUNC
    return Access.UPDATE if is_read else Access.WRITE


class Recorder:
    """Notes the state of each path when the example first comes to it."""

    def __init__(self, root: Path, example: str) -> None:
        self._root, self._example = root, str(root / example)
        # Resolving a path looks at every folder above it. That says nothing about the data.
        self._above = {
            str(x) for path in (str(root), *installed.FOLDERS) for x in Path(path).parents
        }
        self._lock = threading.RLock()
        self._read: dict[str, str] = {}
        self._probed: dict[str, str] = {}
        self._listed: dict[str, list[str]] = {}
        self._times_listed: Counter[str] = Counter()
        self._written: set[str] = set()
        self._moved: set[str] = set()
        self._by_relative_path: set[str] = set()
        self._assumed: dict[str, str] = {}
        self.cell = -1  # the code cell that is running
        self.opened: set[tuple[str, int]] = set()  # each path, with the cell that opened it

    def record(self, access: Access, folder: str, path: str) -> bool:
        """Note an access before it happens, and say whether it may."""
        is_relative = path.startswith("../")
        path = _normal(os.path.join(folder, path))
        if installed.is_installed(path) or f"{path}/".startswith(NOT_DATA):
            return True
        if "/__pycache__" in path:
            # Python trusts bytecode whenever the source keeps its size and its time.
            return not (access is Access.READ and path.endswith(".pyc"))
        with self._lock:
            if is_relative:
                self._by_relative_path.add(path)
            self._note(access, path)
        return True

    def _note(self, access: Access, path: str) -> None:
        if access is Access.READ and os.path.isdir(path):
            self._times_listed[path] += 1
            if path not in self._listed:
                self._listed[path] = fingerprints.names_in(path)
            access = Access.PROBE
        if access is Access.CREATE and os.path.lexists(path):
            access = Access.PROBE
        if access is not Access.PROBE:
            self.opened.add((path, self.cell))
        if access is Access.MOVE_TO:
            self._moved.add(path)
        if path in self._written:
            return
        if access is Access.PROBE and path not in self._probed:
            self._probed[path] = fingerprints.metadata(path)
        if access in (Access.READ, Access.UPDATE) and path not in self._read:
            self._read[path] = fingerprints.content(path)
        if access not in (Access.PROBE, Access.READ):
            self._written.add(path)

    def assume_everything_is_read(self) -> None:
        """For an example whose accesses cannot all be seen: all the course's data counts."""
        if not self._assumed:
            data = [self._root / x for x in Course(self._root / "mkdocs.yml").data_files()]
            self._assumed = {str(file): fingerprints.content(file) for file in data}
            folders = {x for file in (*data, Path(self._example)) for x in file.parents}
            for folder in map(str, folders - {*self._root.parents}):
                self.record(Access.READ, "", folder)

    def own_code(self) -> list[str]:
        """The text of the modules that the run has read."""
        files = [Path(path) for path in list(self._read) if path.endswith(".py")]
        return [file.read_text("utf-8", "replace") for file in files if file.is_file()]

    def dependencies(
        self, listed_for_imports: Counter[str], variables: dict[str, str]
    ) -> Dependencies:
        """What the run depends on, now that it has ended."""
        with self._lock:
            moved = {file for path in self._moved for file in walk(path)}
            left = {path: fingerprints.content(path) for path in self._written | moved}
            written = {path: state for path, state in left.items() if state != self._read.get(path)}
            # What it writes elsewhere by a full path is no result: logs, caches and the like.
            elsewhere = written.keys() - self._by_relative_path
            outside = {path for path in elsewhere if not Path(path).is_relative_to(self._root)}
            own = outside | self._above | self._read.keys() | written.keys() | {self._example}
            temporary = {path for path, state in left.items() if state == fingerprints.ABSENT}
            listed = {
                folder: [x for x in self._listed[folder] if f"{folder}/{x}" not in temporary]
                for folder in (self._times_listed - listed_for_imports).keys() - outside
            }
            return Dependencies(
                read=self._named(
                    {x: left[x] if x in outside else y for x, y in self._read.items()}
                ),
                written=self._named({x: y for x, y in written.items() if x not in outside}),
                probed=self._named({x: y for x, y in self._probed.items() if x not in own}),
                listed=self._named(listed),
                assumed=self._named(self._assumed),
                variables=variables,
            )

    def _named(self, states: dict[str, T]) -> dict[str, T]:
        return {name: states[path] for path in sorted(states) for name in self.names(path)}

    def names(self, path: str) -> list[str]:
        """Where to find a path again, also after the course has been moved or cloned."""
        if (name := relative(self._root, path)) != path:
            return [name]
        if path.startswith(os.path.expanduser("~/.")):
            return [f"~/{relative(Path.home(), path)}"]
        from_root = os.path.relpath(path, self._root)
        if path in self._by_relative_path:
            return [from_root]
        # A full path near the course may have been made from `__file__`, and then moves with it.
        is_near = os.path.commonpath([self._root, path]) != "/"
        return [path, from_root] if is_near else [path]


def _normal(path: str) -> str:
    """A path without dots. Links stay, since they can be redirected, unless `..` follows them."""
    before, up, after = f"{path}/".rpartition("/../")
    return os.path.normpath(os.path.join(os.path.realpath(before + up), after) if up else path)
