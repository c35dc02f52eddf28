"""Under `mkdocs serve`: answer a saved example at once, with its fault or a provisional result."""

from importlib.util import decode_source

from coursepress.faults import Fault
from coursepress.host.single_pages import SinglePages
from coursepress.read import cells
from coursepress.read.course import Course, Example
from coursepress.run.kept.pool import Pool, same_code

SHOWN = "Provisional: only the edited cells of {} have run. A clean run will replace the result."
FAILED = "Provisional: {}\nAn earlier run may be to blame. A clean run will tell."


class Edits:
    """The examples that have been saved since the last good build."""

    def __init__(self, course: Course, pool: Pool, pages: SinglePages) -> None:
        self._course, self._pool, self._pages = course, pool, pages
        self._names = {example.path: name for name, example in course.examples.items()}
        self.waiting: dict[str, Example] = {}  # for a provisional result
        self._shown: dict[str, str] = {}
        self._failed: dict[str, str] = {}

    @property
    def notices(self) -> list[str]:
        return [*(self._shown | self._failed).values()]

    def is_example(self, path: str) -> bool:
        return path in self._names and (self._course.root / path).is_file()

    def saved(self, path: str) -> Fault | None:
        """Stop the run that is now obsolete, and ask for a provisional result."""
        example = self._course.read_example(name := self._names[path], path)
        self._pool.cancel_if_obsolete(example)
        built = self._pages.built_example(name)
        is_new = name in self._shown | self._failed | self.waiting or not (
            built and same_code(built, example)
        )
        self.waiting.pop(name, None)
        self._failed.pop(name, None)
        # An editor may empty a file before it writes it.
        if example.code and is_new and self._pool.try_out(example):
            self.waiting[name] = example
        return example.fault

    def take_answers(self) -> bool:
        """Says whether there is anything new to show."""
        answers = [(x, y) for x in self.waiting.values() if (y := self._pool.tried(x))]
        for example, tried in answers:
            del self.waiting[example.name]
            if fault := tried.result.fault:
                self._failed[example.name] = FAILED.format(fault)
            else:
                self._shown[example.name] = SHOWN.format(example.path)
                self._pages.show_provisional(example, tried.result.run)
        return bool(answers)

    def drop_unconfirmed(self) -> None:
        """After a build, only its faults count. A provisional result keeps its notice."""
        self.waiting.clear()
        self._failed.clear()


def syntax_fault(course: Course, path: str) -> Fault | None:
    """Check a module at once, since an example may import it only after a long training."""
    try:
        cells.parse(decode_source((course.root / path).read_bytes()))
    except SyntaxError as error:
        return Fault(path, error.lineno or 1, f"{type(error).__name__}: {error.msg}")
    except OSError, ValueError, RecursionError, MemoryError:  # the run says what that means
        pass
    return None
