"""What is wrong with a course, and where."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

type Place = tuple[str, int]  # a file of the course, and a line in it
type PlaceOf = Callable[[int], Place]  # where each line of some text, counted from 0, came from


@dataclass(frozen=True)
class Fault:
    """One thing for the author to mend. The path is relative to the course."""

    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class CourseError(Exception):
    """The build cannot go on. Each argument is a fault, or a message that has no place."""

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class WrongCallError(Exception):
    """The command was not called as it should be."""


class MarkupError(Exception):
    """Something written in a page cannot be used. Whoever catches it knows the line."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a space before it, or nothing."""
    nearest = get_close_matches(name, list(known), n=1, cutoff=0.3)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


def not_utf8(path: str, error: UnicodeDecodeError) -> Fault:
    line = error.object[: error.start].count(b"\n") + 1
    return Fault(path, line, "this is not UTF-8 text. Save the file as UTF-8.")


def describe(error: Exception) -> str:
    """An error of the course or of the machine, such as a full disk, without a traceback."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
