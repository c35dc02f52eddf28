"""Python, NumPy and the editor, as the site serves them to a task's text box."""

import hashlib
import json
import re
import shutil
import sys
from pathlib import Path

from coursepress.faults import CourseError
from coursepress.render import npm
from coursepress.render.assets import WEB
from coursepress.store import fingerprints

PURPOSE = "A task's text box"
PYODIDE = {"pyodide": "314.0.8"}
EDITOR = {
    "@codemirror/autocomplete": "6.20.4",
    "@codemirror/commands": "6.11.2",
    "@codemirror/lang-python": "6.2.1",
    "@codemirror/language": "6.13.2",
    "@codemirror/state": "6.7.6",
    "@codemirror/streamparser": "6.0.0",
    "@codemirror/view": "6.45.0",
    "@lezer/common": "1.5.7",
    "@lezer/highlight": "1.2.5",
    "@lezer/lr": "1.4.15",
    "@lezer/python": "1.1.22",
    "@marijn/find-cluster-break": "1.0.4",
    "crelt": "1.0.7",
    "style-mod": "4.1.5",
    "w3c-keyname": "2.2.8",
}
# The platform and the version of Python are those of this Pyodide.
NUMPY = ["numpy==2.6.0", "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
NUMPY_SHA256 = "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"
HERE = Path(__file__).parent
PACKAGE_IMPORT = re.compile(r"""(?m)^((?:import|export) .* from )['"]([^.'"][^'"]*)['"]""")


def files() -> dict[str, Path]:
    """The runtime's files, by their paths in the site's folder for tasks."""
    recipe = ["render/tasks/runtime.py", "render/tasks/precompile.py", "web/tasks/licences.txt"]
    return npm.cached("task-runtime", _make, fingerprints.publisher(*recipe))


def _make(folder: Path) -> None:
    with npm.fetched(PYODIDE | EDITOR, PURPOSE) as packages:
        _make_python(packages / "pyodide", _fetch_numpy(packages), folder / "python")
        _make_editor(packages, folder / "editor")


def _fetch_numpy(folder: Path) -> Path:
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--retries=1", f"--dest={folder}"]
    failure = f"{PURPOSE} needs the network, once, but pip could not fetch NumPy for browsers"
    npm.call([sys.executable, "-m", "pip", "download", *options, *NUMPY], failure)
    (wheel,) = folder.glob("numpy-*.whl")
    if hashlib.sha256(wheel.read_bytes()).hexdigest() != NUMPY_SHA256:
        raise CourseError(f"pip fetched {wheel.name}, but it is not the file that PyPI published.")
    return wheel


def _make_python(pyodide: Path, wheel: Path, folder: Path) -> None:
    folder.mkdir()
    shutil.copyfile(pyodide / "pyodide.asm.wasm", folder / "pyodide.asm.wasm")
    for name in ("pyodide", "pyodide.asm"):  # not every server knows that .mjs is JavaScript
        shutil.copyfile(pyodide / f"{name}.mjs", folder / f"{name}.js")
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    (folder / "pyodide-lock.json").write_text(json.dumps(lock))
    wheel.rename(pyodide / "numpy.zip")
    failure = f"{PURPOSE} needs Node.js 26, once, and Pyodide did not run in this Node.js"
    npm.call(["node", HERE / "precompile.mjs", pyodide, HERE / "precompile.py", folder], failure)
    sizes = {path.name: path.stat().st_size for path in sorted(folder.glob("*.[wz]*"))}
    (folder / "sizes.json").write_text(json.dumps(sizes))  # for the progress bar
    shutil.copyfile(WEB / "tasks/licences.txt", folder / "licences.txt")


def _make_editor(packages: Path, folder: Path) -> None:
    """Each package is one module. With paths for its imports, a browser needs no bundler."""
    folder.mkdir()
    for name in EDITOR:
        entry = json.loads((packages / name / "package.json").read_bytes())["exports"]["import"]
        source = (packages / name / entry).read_text("utf-8")
        source = PACKAGE_IMPORT.sub(lambda x: f'{x[1]}"./{npm.flat_name(x[2])}.js"', source)
        (folder / f"{npm.flat_name(name)}.js").write_text(source, "utf-8")
    npm.write_licences(EDITOR, packages, folder)
