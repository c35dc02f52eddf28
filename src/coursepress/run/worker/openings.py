"""Find the lines of the course's code that open each file, so that an answer's files stay back."""

import os
import sys
import traceback
from collections import defaultdict
from pathlib import Path
from typing import Any

from coursepress.read.course import relative
from coursepress.read.installed import is_installed
from coursepress.run.worker.job import Job
from coursepress.run.worker.recorder import Recorder

type Stack = tuple[tuple[str, int], ...]  # files and lines, from a module's top level inwards


def watch_stacks() -> set[tuple[str, Stack]]:
    """In the example's process: each file that Python opens from now on, with the calls to it."""
    seen: set[tuple[str, Stack]] = set()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        if is_installed(path := os.path.abspath(os.fsdecode(arguments[0]))):
            return
        stack: Stack = ()
        for frame, line in traceback.walk_stack(sys._getframe()):
            if os.path.isabs(file := frame.f_code.co_filename) and not is_installed(file):
                stack = (file, line), *stack
                # What a module reads as it is imported serves each cell that imports it.
                if frame.f_code.co_name == "<module>":
                    seen.add((path, stack))

    sys.addaudithook(hook)
    return seen


def openings(
    root: Path, job: Job, stacks: set[tuple[str, Stack]], recorder: Recorder, used: set[str]
) -> list[tuple[list[tuple[str, int]], list[str]]]:
    """Each stack with its files among `used`. What compiled code opens gets its whole cell.

    A run outlives edits to prose, so the example's own lines are counted from 0 through its code.
    """
    lines = [range(x.line, x.line + x.source.count("\n") + 1) for x in job.cells]
    cell_at = {line: index for index, own in enumerate(lines) for line in own}
    counted, example = {line: n for n, line in enumerate(cell_at)}, str(root / job.path)
    known = {(path, cell_at.get(stack[0][1])) for path, stack in stacks if stack[0][0] == example}
    whole = {n: tuple((example, line) for line in own) for n, own in enumerate(lines)}
    unknown = {(path, whole.get(cell, ())) for path, cell in recorder.opened - known}
    files = defaultdict(list)
    for path, stack in sorted(stacks | unknown):
        for name in filter(used.__contains__, recorder.names(path)):
            files[stack].append(name)
    return [
        ([(relative(root, x), counted.get(n, -1) if x == example else n) for x, n in stack], paths)
        for stack, paths in files.items()
    ]
