"""Digests of what a run depends on: files, folders and the installed packages."""

import contextlib
import hashlib
import os
import sys
import time
from pathlib import Path

from coursepress.read.course import CODE_SUFFIXES, walk
from coursepress.store.shelves import Store, digest

ABSENT, FOLDER = "absent", "folder"
LARGE = 100_000  # bytes; a smaller file is hashed faster than it is looked up
SETTLED = 2 * 10**9  # nanoseconds; some file systems have no finer clock


def of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def of_file(path: Path | str) -> str:
    if os.path.isfile(path):
        with contextlib.suppress(OSError), open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return ABSENT


def outline(path: Path | str) -> str:
    """What can be learned of a path without opening it. The size of code or prose is left out."""
    if not os.path.isfile(path):
        return FOLDER if os.path.isdir(path) else ABSENT
    return "text" if str(path).endswith((*CODE_SUFFIXES, ".md")) else str(os.path.getsize(path))


def of_publisher(*parts: str) -> str:
    """A digest of some of the publisher's own files, so that an upgrade remakes what they made."""
    paths = [Path(__file__).parents[1] / part for part in parts]
    return digest([of_file(file) for path in paths for file in [str(path), *walk(path)]])


def listing(folder: Path | str) -> list[str]:
    """The names in a folder, but for those that Python and a build leave."""
    with contextlib.suppress(OSError):
        names = sorted(os.listdir(folder))
        return [name for name in names if not name.startswith(("__pycache__", ".cache", ".site."))]
    return []


def distributions() -> list[str]:
    """The metadata folders of the installed packages."""
    entries = dict.fromkeys(sys.path if sys.flags.safe_path else sys.path[1:])
    return [
        os.path.join(entry, name)
        for entry in entries
        for name in listing(entry)
        if name.endswith((".dist-info", ".egg-info"))
    ]


def of_environment() -> str:
    """A digest of Python and the installed packages, the same wherever they are installed."""
    packages = []
    for folder in distributions():
        packages.append(os.path.basename(folder))
        # What comes from a folder or from git can change and keep its version.
        if all(os.path.exists(f"{folder}/{name}") for name in ("direct_url.json", "RECORD")):
            lines = Path(folder, "RECORD").read_text("utf-8").splitlines()
            packages += [line for line in lines if ".py," in line and "__editable__" not in line]
    return digest(
        sys.version_info[:3], sorted(packages), of_publisher("run/worker", "read/imports.py")
    )


class Hashes:
    """File digests that spare reading a large file again while nothing has written to it.

    A write can keep a file's size and modification time, but never its change time.
    """

    def __init__(self, root: Path, store: Store) -> None:
        self._root, self._store = root, store
        self._known: dict[str, list[str]] = store.get_json("local", "hashes") or {}

    def __call__(self, name: str) -> str:
        path = os.path.join(self._root, name)
        try:
            stat = os.stat(path)
        except OSError:
            return ABSENT
        if stat.st_size < LARGE or time.time_ns() - stat.st_ctime_ns < SETTLED:
            return of_file(path)
        stamp = digest([stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns])
        if self._known.get(name, [""])[0] != stamp:
            self._known[name] = [stamp, of_file(path)]
        return self._known[name][1]

    def save(self) -> None:
        known = {name: pair for name, pair in self._known.items() if (self._root / name).exists()}
        if known != (self._store.get_json("local", "hashes") or {}):
            self._store.put_json("local", "hashes", known)
