"""Build beside the published site, and swap the two in one step."""

import ctypes
import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from coursepress.progress import log

AT_FDCWD, RENAME_EXCHANGE = -100, 2


@contextmanager
def turn(cache: Path) -> Iterator[None]:
    """Wait until no other build of this course is under way. The lock ends with its process."""
    cache.mkdir(parents=True, exist_ok=True)
    (cache / ".gitignore").write_text("*\n")
    with (cache / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            log.info("Waiting for another build of this course to end")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


class Stage:
    """A folder on the site's own file system. Leaving the `with` block removes it."""

    def __init__(self, site: Path) -> None:
        self.site = site.resolve()
        self.folder = self.site.with_name(f".{self.site.name}.next")
        self._aside = self.site.with_name(f".{self.site.name}.previous")

    def __enter__(self) -> "Stage":
        self.__exit__()  # what a killed build left
        self.folder.mkdir(parents=True)
        return self

    def __exit__(self, *_: object) -> None:
        if self._aside.exists() and not self.site.exists():
            self._aside.rename(self.site)
        for folder in (self.folder, self._aside):
            shutil.rmtree(folder, ignore_errors=True)

    def place(self, name: str) -> Path:
        """Where a file of the site goes, in a folder that exists."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def write(self, name: str, data: bytes) -> None:
        self.place(name).write_bytes(data)

    def publish(self) -> None:
        if self.site.exists():
            self._keep_hidden_files()
            if _exchange(self.folder, self.site):
                return
            self.site.rename(self._aside)
        self.folder.rename(self.site)

    def _keep_hidden_files(self) -> None:
        """MkDocs leaves these alone, and people keep a `.git` or a `.nojekyll` there."""
        for path in self.site.glob(".*"):
            copy = self.folder / path.name
            if path.is_dir() and not path.is_symlink():
                shutil.copytree(path, copy, symlinks=True, dirs_exist_ok=True)
            elif not copy.exists():
                shutil.copy2(path, copy, follow_symlinks=False)


def _exchange(one: Path, other: Path) -> bool:
    """Swap two folders at once, where the system can."""
    swap = getattr(ctypes.CDLL(None), "renameat2", None)
    paths = AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other)
    return bool(swap and swap(*paths, RENAME_EXCHANGE) == 0)
