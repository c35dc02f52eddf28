"""Fetch what only npm has, at pinned versions, and keep what is made of it for all courses."""

import fcntl
import json
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from coursepress.faults import CourseError
from coursepress.progress import timed
from coursepress.store.fingerprints import digest
from coursepress.store.store import users_cache

SECONDS = 600  # for one command
INDEX = ".sizes.json"


def cached(name: str, make: Callable[[Path], None], *inputs: object) -> dict[str, Path]:
    """The files that `make` wrote into a folder, by their paths in it. It is called only once.

    They lie in the user's cache, so no other course or clone needs the network for them again.
    """
    home = users_cache()
    folder = home / f"{name}-{digest(*inputs)[:16]}"
    if files := _intact(folder):
        return files
    home.mkdir(parents=True, exist_ok=True)
    with (home / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _intact(folder):  # unless another build has made it meanwhile
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            with timed(f"Fetching {name} into {home}"):
                make(folder)
            made = sorted(path for path in folder.rglob("*") if path.is_file())
            sizes = {str(path.relative_to(folder)): path.stat().st_size for path in made}
            (folder / INDEX).write_text(json.dumps(sizes))
    return _intact(folder)


def _intact(folder: Path) -> dict[str, Path]:
    """Nothing, unless all the files are there. Their index is written last."""
    try:
        sizes = json.loads((folder / INDEX).read_bytes())
        is_whole = all((folder / name).stat().st_size == size for name, size in sizes.items())
    except OSError, ValueError:
        return {}
    return {name: folder / name for name in sizes} if is_whole else {}


@contextmanager
def fetched(versions: Mapping[str, str], purpose: str) -> Iterator[Path]:
    """A temporary folder with each package under its name. No dependency comes, and no script runs.

    `purpose` is the subject of a fault, such as "A task's text box".
    """
    if not shutil.which("npm"):
        raise CourseError(f"{purpose} needs npm, once. Install Node.js 26, which includes it.")
    packages = [f"{name}@{version}" for name, version in versions.items()]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        # By default, npm tries an unreachable registry for more than a minute.
        patience = ["--fetch-retry-mintimeout=1000", "--fetch-retry-maxtimeout=3000"]
        options = ["--ignore-scripts", "--loglevel=error", f"--pack-destination={folder}"]
        failure = f"{purpose} needs the network, once, but npm could not fetch its files"
        call(["npm", "pack", *patience, *options, *packages], failure)
        for name, version in versions.items():
            stem = f"{flat_name(name)}-{version}"
            with tarfile.open(folder / f"{stem}.tgz") as archive:
                archive.extractall(folder / stem, filter="data")
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / stem / "package").rename(folder / name)
        yield folder


def flat_name(package: str) -> str:
    return package.removeprefix("@").replace("/", "-")


def write_licences(versions: Mapping[str, str], packages: Path, folder: Path) -> None:
    """Join the licences of some fetched packages in `folder/licences.txt`."""
    texts = [
        f"{name} {version}\n\n{next((packages / name).glob('LICENSE*')).read_text('utf-8')}"
        for name, version in versions.items()
    ]
    (folder / "licences.txt").write_text("\n\n".join(texts), "utf-8")


def call(command: Sequence[str | Path], failure: str) -> None:
    """Run a program. If it fails, the fault has `failure` and the program's own first words."""
    try:
        subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise CourseError(f"{failure}: no answer in {SECONDS} s") from None
    except subprocess.CalledProcessError as error:
        said = [x for x in error.stderr.decode(errors="replace").splitlines() if x.strip()]
        raise CourseError("\n    ".join([f"{failure}:", *said[:4]])) from None
