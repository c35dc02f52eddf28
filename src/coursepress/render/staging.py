"""Build the site in a folder of its own, and move it into place when it is complete."""

import contextlib
import ctypes
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from coursepress.faults import CourseError
from coursepress.read.course import Course
from coursepress.read.settings import fault_in

AT_FDCWD, RENAME_EXCHANGE = -100, 2


class SiteFolder:
    """A folder that holds a site. Each `name` is a path from its top."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def write(self, name: str, data: bytes) -> None:
        self._place(name).write_bytes(data)

    def write_all(self, files: Mapping[str, bytes]) -> None:
        for name, data in files.items():
            self.write(name, data)

    def copy_into(self, folder: str, files: Mapping[str, Path]) -> None:
        for name, file in files.items():
            shutil.copyfile(file, self._place(f"{folder}/{name}"))

    def _place(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


class StagedSite(SiteFolder):
    """The folder in which the next site is built. Leaving the `with` block removes it.

    The site's own folder is never replaced, since it may be a mount point or mounted elsewhere.
    """

    def __init__(self, course: Course, site: Path) -> None:
        super().__init__(course.cache.with_name("coursepress-site"))
        self.site = site.resolve()
        self._inside = self.site / ".coursepress-next"
        _refuse_to_replace_sources(course, self.site)

    def __enter__(self) -> StagedSite:
        self.__exit__()  # what a killed build left
        self.folder.mkdir(parents=True)
        with contextlib.suppress(OSError):  # new files inherit a group and access lists
            shutil.copystat(self.site, self.folder)
            os.chown(self.folder, -1, self.site.stat().st_gid)
        return self

    def __exit__(self, *_: object) -> None:
        for folder in (self._inside, self.folder):
            shutil.rmtree(folder, ignore_errors=True)

    def publish(self) -> None:
        """Swap the entries of the two folders. If that fails part of the way, swap them back."""
        self.site.mkdir(parents=True, exist_ok=True)
        try:
            shutil.move(self.folder, self._inside)  # a copy, if the site has its own file system
        except shutil.Error as error:  # it lists every file
            raise CourseError(f"Cannot write to {self.site}: {error.args[0][0][2]}") from None
        names = sorted({*os.listdir(self._inside), *_visible(self.site)})
        with contextlib.ExitStack() as undo:
            for name in names:
                new, place = self._inside / name, self.site / name
                undo.callback(_restore, new, place, _inode(place))
                _swap(new, place)
            undo.pop_all()
        with contextlib.suppress(OSError):  # the old files leave at once, and are deleted later
            self._inside.rename(self.folder)


def _visible(folder: Path) -> set[str]:
    """MkDocs leaves hidden files alone, and people keep a `.git` or a `.nojekyll` there."""
    names = os.listdir(folder) if folder.is_dir() else []
    return {name for name in names if not name.startswith(".") and name != "lost+found"}


def _refuse_to_replace_sources(course: Course, site: Path) -> None:
    sources = [(course.root / name).resolve() for name in ("examples", "src", ".cache", ".git")]
    names = _visible(site)
    if any(x.is_relative_to(site) or site.is_relative_to(x) for x in sources):
        reason = "the course's own files"
    elif names and "sitemap.xml.gz" not in names and site != course.root / "site":
        reason = f"files that are not a built site, such as {min(names)}"
    else:
        return
    message = f"site_dir would replace {reason}. Choose a new or empty folder."
    raise CourseError(fault_in(course.settings, message, ["site_dir"]))


def _inode(path: Path) -> int | None:
    return path.lstat().st_ino if os.path.lexists(path) else None


def _restore(new: Path, place: Path, before: int | None) -> None:
    if _inode(place) != before:
        _swap(new, place)


def _swap(one: Path, other: Path) -> None:
    """Swap two paths, of which one may be missing. It takes one step, where the system can."""
    exchange = getattr(ctypes.CDLL(None), "renameat2", None)
    paths = AT_FDCWD, os.fsencode(one), AT_FDCWD, os.fsencode(other)
    if not (exchange and exchange(*paths, RENAME_EXCHANGE) == 0):
        aside = one.with_name(".aside")
        for source, target in ((other, aside), (one, other), (aside, one)):
            with contextlib.suppress(FileNotFoundError):
                source.rename(target)
