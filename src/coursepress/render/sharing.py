"""Which of the course's files a reader may have, and the zip that holds them."""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache

from coursepress.faults import Fault
from coursepress.progress import warn
from coursepress.read import gaps
from coursepress.read.course import Course, relative, walk
from coursepress.read.settings import Settings, fault_in
from coursepress.render.needs import Needs, NeedsFinder
from coursepress.store import fingerprints

PRIVATE = re.compile(
    r"(?i)(^|/)\.|\.(env|pem|key)$|(^|/)(token|env)\.(?!py$)"
    r"|(?<![a-z])(secrets?|credentials?|passwords?|api.?keys?|id_rsa|id_ed25519)(?![a-z])"
)
OUTSIDE = ("/", "~/", "../")
RECIPE = fingerprints.publisher("render/sharing.py")


@dataclass(frozen=True)
class Bundle:
    """The files that some examples need, each at its path from the course's folder `top`."""

    top: str
    files: dict[str, bytes]  # the name of an empty folder ends with a slash
    missing: dict[str, str]  # the name in the course of each file that is not shared, by its place

    def place(self, path: str) -> str:
        return path.removeprefix(self.top).lstrip("/")


class SharedFiles:
    """The option `share`. Most examples use the same files, so a build looks at each only once."""

    def __init__(self, course: Course, settings: Settings, needs: NeedsFinder) -> None:
        self._course, self._docs, self.needs = course, settings.docs_dir, needs
        self._share = [pattern.rstrip("/") for pattern in settings.share]
        self._content, self._files_in = cache(self._read), cache(course.files)
        for pattern in self._share:
            if not self._matches_any(pattern):
                message = (
                    f'share: "{pattern}" matches no file. Give a path from this file\'s folder.'
                )
                warn(fault_in(course.settings, message, ["share", pattern]))

    def bundle(self, examples: Mapping[str, Needs]) -> Bundle:
        """The files for some examples, by their paths, where Python will find them."""
        places: dict[str, str] = {}
        for example, needs in examples.items():
            for path in [*needs.files, *self._rest_of_packages(needs.files)]:
                places[re.sub("^src(?=/)", lambda _: posixpath.dirname(example), path)] = path  # noqa: B023
        folders = [f"{x}/" for needs in examples.values() for x in needs.folders]
        inside = [x for x in [*examples, *places, *folders] if not x.startswith(OUTSIDE)]
        bundle = Bundle(posixpath.commonpath(map(posixpath.dirname, inside)), {}, {})
        for place, path in sorted(places.items()):
            if path.startswith(OUTSIDE):  # it is named without the builder's folders
                name = "/".join(path.split("/")[-2:]) if path[0] == "/" else path
                bundle.missing[name] = name
            elif (content := self._content(path)) is None:
                bundle.missing[bundle.place(place)] = path
            else:
                bundle.files[bundle.place(place)] = content
        homes = {f"{posixpath.dirname(x)}/" for x in examples}
        bundle.files.update({bundle.place(x): b"" for x in folders if x not in homes})
        bundle.files.pop("", None)
        return bundle

    def _rest_of_packages(self, used: list[str]) -> list[str]:
        """A package under src/ comes whole, but for what only withheld cells use."""
        shared = (x for x in used if x.startswith("src/") and self._content(x) is not None)
        packages = {"/".join(x.split("/")[:2]) for x in shared}
        files = (x for package in packages for x in self._files_in(package))
        kept = (x for x in files if x not in self.needs.only_for_withheld)
        return [x for x in kept if self._content(x) is not None]

    def _read(self, path: str) -> bytes | None:
        """A shared file. A page never is one, and an example is only as students get it."""
        file = (self._course.root / path).resolve()
        target = relative(self._course.root, file)
        if path.startswith(OUTSIDE) or not file.is_file():
            return None
        if PRIVATE.search(path) or PRIVATE.search(target):  # shared only under its exact name
            is_shared = path in self._share
        else:
            is_shared = any(_matches(path, pattern) for pattern in self._share)
        names = (file, self._course.root / path)
        if not is_shared or any(x.suffix == ".md" and x.is_relative_to(self._docs) for x in names):
            return None
        if example := self.needs.examples.get(target) or self.needs.examples.get(path):
            cells = self.needs.for_students.get(example.name)
            if not cells or not example.path.endswith(".py"):
                return None
            return "\n".join(f"# %%\n{cell.source}\n" for cell in cells).encode()
        data = file.read_bytes()
        text = data.decode(errors="replace") if file.suffix == ".py" else ""
        if marker := gaps.MARKER.search(text):
            message = (
                "this module is not shared, since its answer would be. Put tasks in an example."
            )
            warn(Fault(path, text.count("\n", 0, marker.start()) + 1, message))
            return None
        return data

    def _matches_any(self, pattern: str) -> bool:
        root, start = self._course.root, re.split(r"[^/]*[*?\[]", pattern)[0]
        files = [str(root / start)] if (root / start).is_file() else walk(root / start)
        return any(_matches(relative(root, file), pattern) for file in files)


def _matches(path: str, pattern: str) -> bool:
    return fnmatch(path, pattern) or f"{path}/".startswith(f"{pattern}/")


def zipped(files: Mapping[str, bytes], compress: bool = False) -> bytes:
    """A zip without dates, so that it repeats."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o40755 if entry.is_dir() else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED)
    return file.getvalue()
