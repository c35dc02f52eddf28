"""Run an example cell by cell, as `python example.py` would run it whole."""

import __future__

import ast
import atexit
import builtins
import contextlib
import gc
import io
import linecache
import os
import re
import sys
import threading
import traceback
import types
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import CO_COROUTINE
from itertools import dropwhile
from multiprocessing.connection import Connection
from multiprocessing.reduction import send_handle
from pathlib import Path
from typing import Any

from coursepress.faults import Fault
from coursepress.read.cells import Cell
from coursepress.read.course import relative
from coursepress.read.installed import is_installed
from coursepress.run.worker import syscalls, tracking, values
from coursepress.run.worker.display import Display
from coursepress.run.worker.job import Job
from coursepress.run.worker.openings import Stack, watch_stacks
from coursepress.run.worker.paths import PathHider
from coursepress.run.worker.tasks.attempt import picture_in
from coursepress.run.worker.tasks.record import TaskRecorder, misplaced
from coursepress.run.worker.transcript import fold
from coursepress.run.worker.variables import Variables
from coursepress.store.runs import Value

FUTURES = __future__.annotations.compiler_flag
LONGEST_MESSAGE = 2000
KERAS_MISSING = re.compile(r"No module named '(keras|tensorflow)'")


@dataclass(frozen=True)
class Ending:
    """What only the example's own process knows about its run."""

    fault: Fault | None
    values: dict[str, Value]
    listed_for_imports: Counter[str]
    variables_read: set[str]
    tasks: list[dict[str, Any]] = field(default_factory=list)
    stacks: set[tuple[str, Stack]] = field(default_factory=set)


type NewScript = Callable[[str, types.ModuleType, Display], Script]


def run(root: Path, job: Job, variables: Variables, events: Connection, new: NewScript) -> None:
    """Run the job's cells, send the supervisor how that ended, and exit."""
    file, worker = root / job.path, os.getpid()
    main = _set_up_main(root, file, job)
    display = Display(main, events)
    _report_accesses(job, events, display)
    variables.watch_processes()
    imports = tracking.ImportWatcher(job.libraries + job.local_names)
    stacks = watch_stacks()
    script = new(str(file), main, display)
    tasks = TaskRecorder(job, str(file), vars(main))
    fault, status, is_check = misplaced(job), 0, False
    try:
        for index, cell in enumerate([] if fault else job.cells):
            is_check = "check" in cell.tags
            with tasks.watching(index):
                script.run(cell)
    except BaseException as error:
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            fault = fault_for(root, job, error)
            if is_check:
                fault = replace(fault, message=f"the solution fails its check: {fault.message}")
            status = error.code if isinstance(getattr(error, "code", None), int) else 1  # type: ignore[attr-defined]
    found = values.collect_values(vars(main), PathHider(file.parent).hide)
    if not fault:
        script.shut_down()
    _flush_files()
    if os.getpid() != worker:  # the example forked, and this is its child
        os._exit(status)
    records = [vars(record) for record in tasks.records]
    read = variables.names_read()
    display.send("end", Ending(fault, found, imports.listed, read, records, {*stacks}))
    script.exit()


def _report_accesses(job: Job, events: Connection, display: Display) -> None:
    if not job.handles_signals and (listener := syscalls.report_own_calls()):
        events.send(["listener"])
        send_handle(events, listener, os.getppid())
        events.recv()
        os.close(listener)
    else:
        display.send("assume_everything_is_read")
        tracking.report_python_accesses(partial(display.send, "record"))


def _set_up_main(root: Path, file: Path, job: Job) -> types.ModuleType:
    """Make this process look as if Python had been started on the file."""
    os.chdir(file.parent)
    sys.argv = [file.name]
    sys.orig_argv = [sys.executable, file.name]
    sys.path.insert(0, str(file.parent))
    if str(root / "src") not in sys.path:
        sys.path.append(str(root / "src"))
    # A neighbour with the name of a module that the server happens to have loaded comes first.
    for name in list(sys.modules):
        if name.partition(".")[0] in job.local_names:
            del sys.modules[name]
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True, write_through=False)
    sys.stdin = sys.__stdin__ = open(0, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    if "numpy.random" in sys.modules:  # all forks start with the server's state
        sys.modules["numpy.random"].seed()
    gc.enable()
    set_source(str(file), job.cells)

    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    if file.suffix == ".py":
        main.__file__ = str(file)
    return main


def set_source(file: str, cells: list[Cell]) -> None:
    """Tracebacks and `inspect` read the code from here, so the run does not depend on its prose."""
    lines: list[str] = []
    for cell in cells:
        lines += ["\n"] * (cell.line - 1 - len(lines))
        lines += [f"{line}\n" for line in cell.source.split("\n")]
    linecache.cache[file] = (0, None, lines, file)
    # tf.function would read the file anew, and find a task's answer where its gap is being tried.
    read = linecache.updatecache
    linecache.updatecache = lambda name, *rest: lines if name == file else read(name, *rest)


class Script:
    """Runs cells in one namespace, and with one set of `__future__` features."""

    def __init__(self, file: str, main: types.ModuleType, display: Display) -> None:
        self._file, self._namespace, self._display = file, vars(main), display
        self._is_notebook = file.endswith(".ipynb")
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if self._is_notebook else 0
        self._first = True

    def run(self, cell: Cell) -> None:
        self._display.send("cell")
        try:
            self._execute(cell)
        except SystemExit:
            self._display.figures.flush()
            raise
        except Exception as error:
            if "raises-exception" not in cell.tags or "check" in cell.tags:
                raise
            paths = PathHider(Path(self._file).parent)
            self._display.error(type(error).__name__, _describe(error, paths))
        self._display.figures.flush()

    def shut_down(self) -> None:
        """Do what Python does at exit, short of unloading the libraries."""
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()

    def exit(self) -> None:
        os._exit(0)

    def _execute(self, cell: Cell) -> None:
        source = cell.source
        if self._is_notebook:
            source = self._display.shell.transform_cell(source)  # type: ignore[no-untyped-call]
        source = "\n" * (cell.line - 1) + source
        flags = self._flags | ast.PyCF_ONLY_AST
        body = compile(source, self._file, "exec", flags, dont_inherit=True).body
        is_picture = "check" in cell.tags and picture_in(ast.Module(body, []))
        shown = body.pop() if body and _is_shown(body[-1], source) else None
        if not self._first:  # only the first statement of the file is its docstring
            body = list(dropwhile(_is_string, body))
        self._first = self._first and not (body or shown)
        self._evaluate(ast.Module(body, []), "exec")
        if shown:
            value = self._evaluate(ast.Expression(shown.value), "eval")
            self._display.result(self._as_figure(value, shown) if is_picture else value)

    def _as_figure(self, picture: object, statement: ast.stmt) -> object:
        """Plotly finds the mistakes in a task's picture, and the error has the picture's line."""
        from plotly.graph_objects import Figure

        call = "\n" * (statement.lineno - 1) + "Figure(picture)"
        return eval(compile(call, self._file, "eval"), {"Figure": Figure, "picture": picture})

    def _evaluate(self, tree: ast.Module | ast.Expression, mode: str) -> Any:
        code = compile(tree, self._file, mode, self._flags, dont_inherit=True)
        self._flags |= code.co_flags & FUTURES
        result = eval(code, self._namespace)
        return self._display.shell.loop_runner(result) if code.co_flags & CO_COROUTINE else result


def _is_string(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Constant(str())):
            return True
    return False


def _is_shown(last: ast.stmt, source: str) -> bool:
    if not isinstance(last, ast.Expr):
        return False
    rest = source.split("\n")[(last.end_lineno or 1) - 1].encode()[last.end_col_offset :]
    return not _is_string(last) and not rest.lstrip().startswith(b";")


def _flush_files() -> None:
    # The server froze its own objects, so these are only the example's.
    files = [item for item in gc.get_objects() if issubclass(type(item), io.IOBase)]
    for file in [*files, sys.stdout, sys.stderr]:
        with contextlib.suppress(Exception):
            file.flush()


def _describe(error: BaseException, paths: PathHider) -> str:
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    text = "\n".join(map(fold, paths.hide(str(text)).split("\n")))
    return text.strip()[:LONGEST_MESSAGE]


def _how_to_get_keras(python: tuple[int, ...] = sys.version_info[:2]) -> str:
    command = 'pip install tensorflow keras "numpy<2.6"'
    if python >= (3, 15):
        version = ".".join(map(str, python))
        return f"TensorFlow has no build for Python {version}. Use Python 3.14, and run: {command}"
    return f"Install it with: {command}"


def fault_for(root: Path, job: Job, error: BaseException) -> Fault:
    """The error at the innermost line of the course's own code, with the calls that led there."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [
        (relative(root, file), line or 1)
        for file, line in reversed(places)
        if os.path.isabs(file) and not is_installed(file)
    ]
    paths = PathHider((root / job.path).parent)
    (path, line), *callers = dict.fromkeys(own or [(job.path, 1)])
    message = f"{type(error).__name__}: {_describe(error, paths)}".removesuffix(": ")
    if isinstance(error, EOFError) and "reading a line" in message:
        message += ". An example has no keyboard to read from."
    if isinstance(error, ModuleNotFoundError) and KERAS_MISSING.fullmatch(str(error)):
        message += f". {_how_to_get_keras()}"
    if isinstance(error, FileNotFoundError) and (root / str(error.filename)).exists():
        message += f". An example runs in its own folder, {os.path.dirname(job.path)}/."
    if path.endswith(".ipynb"):
        started = [cell for cell in job.cells if cell.line <= line] or job.cells[:1]
        message += f" (code cell {len(started)}, line {line - started[-1].line + 1})"
    return Fault(path, line, message + "".join(f"\n    called from {p}:{n}" for p, n in callers))
