"""Files named by content, written atomically and checked when they are read."""

import contextlib
import fcntl
import json
import os
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from coursepress.progress import log
from coursepress.store import fingerprints
from coursepress.store.fingerprints import digest

SPARE = 8  # unused entries that are kept of each kind, or twice those in use if that is more


class Store:
    """Entries by kind and key. An entry that is damaged reads as missing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._used: defaultdict[str, set[str]] = defaultdict(set)
        self._grown: set[str] = set()

    @cached_property
    def environment(self) -> str:
        """A digest of Python and the installed packages."""
        return fingerprints.environment()

    @cached_property
    def shared(self) -> SharedStore:
        return SharedStore(self.environment)

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        """Wait until no other build uses the store. The lock ends with its process."""
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / ".gitignore").write_text("*\n")
        with (self.folder / "lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.info("Waiting for another build of this course to end")
                fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def key(self, *inputs: object) -> str:
        """The key of what the installed packages make from some inputs."""
        return digest(self.environment, *inputs)

    def keys(self, kind: str) -> list[str]:
        """The keys of one kind, the most recently used first."""
        with contextlib.suppress(OSError):
            entries = sorted(os.scandir(self.folder / kind), key=lambda e: -e.stat().st_mtime_ns)
            return [entry.name for entry in entries]
        return []

    def peek(self, kind: str, key: str) -> bytes | None:
        """Read an entry without counting that as a use."""
        with contextlib.suppress(OSError):
            checksum, _, data = (self.folder / kind / key).read_bytes().partition(b"\n")
            if checksum == digest(key, data).encode():
                return data
        return None

    def mark_used(self, kind: str, key: str) -> None:
        self._used[kind].add(key)
        with contextlib.suppress(OSError):
            os.utime(self.folder / kind / key)

    def get(self, kind: str, key: str) -> bytes | None:
        self.mark_used(kind, key)
        return self.peek(kind, key)

    def put(self, kind: str, key: str, data: bytes) -> None:
        path = self.folder / kind / key
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{uuid.uuid4().hex}")
        try:
            partial.write_bytes(digest(key, data).encode() + b"\n" + data)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
        self._grown.add(kind)
        self.mark_used(kind, key)

    def get_or_make(self, kind: str, make: Callable[[], bytes], *inputs: object) -> bytes:
        key = self.key(*inputs)
        if (data := self.get(kind, key)) is None:
            self.put(kind, key, data := make())
        return data

    def get_or_make_json(self, kind: str, make: Callable[[], object], *inputs: object) -> Any:
        return json.loads(self.get_or_make(kind, lambda: json.dumps(make()).encode(), *inputs))

    def get_json(self, kind: str, key: str) -> Any:
        return json.loads(self.get(kind, key) or "null")

    def put_json(self, kind: str, key: str, value: object) -> None:
        self.put(kind, key, json.dumps(value).encode())

    def prune(self) -> None:
        """Drop the longest unused entries of each kind that has grown."""
        for store in (self, self.shared):
            for kind in store._grown:
                used = store._used[kind]
                unused = [key for key in store.keys(kind) if key not in used]
                for key in unused[max(SPARE, 2 * len(used)) :]:
                    (store.folder / kind / key).unlink(missing_ok=True)


class SharedStore(Store):
    """For what is the same in all the user's courses. It saves a new course 2 CPU seconds."""

    def __init__(self, environment: str) -> None:
        super().__init__(users_cache())
        self.environment = environment

    def put(self, kind: str, key: str, data: bytes) -> None:
        with contextlib.suppress(OSError):  # a container's user may have no home to write in
            super().put(kind, key, data)


def users_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "coursepress")
