"""The `coursepress` command. MkDocs is imported only where it is used, since that takes 150 ms."""

import argparse
import logging
import os
import shlex
import sys
from datetime import date
from importlib.metadata import version
from pathlib import Path

from coursepress import scaffold
from coursepress.faults import CourseError, WrongCallError, suggestion
from coursepress.progress import report
from coursepress.read.course import Course
from coursepress.read.release import NEVER
from coursepress.read.settings import SETTINGS
from coursepress.run.runner import Runner
from coursepress.store.runs import RunStore
from coursepress.store.store import Store

EXAMPLES = """\
examples:
  coursepress init my-course     start a course of your own
  coursepress new week2/moons    add a page and its example
  coursepress build --strict     make site/, handouts included
  coursepress run --force moons  run one example again
  mkdocs serve                   preview while you write

exit status: 0 for success, 1 for a fault in the course, 2 for a wrong call"""
COLOURS = {logging.WARNING: "\x1b[33m", logging.ERROR: "\x1b[31m"}
INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="coursepress",
        description="Publish a course: a site with live figures, and PDF handouts.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    release = version("beyond-the-line")
    top.add_argument("--version", action="version", version=f"coursepress {release}")
    commands = top.add_subparsers(required=True, metavar="COMMAND")
    subparsers = {}
    for command in (build, run, status, init, new):
        about = command.__doc__
        subparsers[command] = commands.add_parser(command.__name__, help=about, description=about)
        subparsers[command].set_defaults(command=command)
    subparsers[build].add_argument("--strict", action="store_true", help="treat warnings as faults")
    everything = "build everything, held back or not, into site-teacher/"
    subparsers[build].add_argument("--teacher", action="store_true", help=everything)
    subparsers[run].add_argument("names", nargs="*", metavar="NAME", help="default: all")
    subparsers[run].add_argument("--force", action="store_true", help="run fresh examples too")
    subparsers[init].add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    subparsers[new].add_argument("name", metavar="NAME", help="such as moons or week2/moons")
    return top


class Formatter(logging.Formatter):
    """Marks warnings and errors, in colour on a terminal."""

    def format(self, record: logging.LogRecord) -> str:
        text = ("warning: " if record.levelno == logging.WARNING else "") + record.getMessage()
        if record.levelno in COLOURS and sys.stderr.isatty() and not os.environ.get("NO_COLOR"):
            return f"{COLOURS[record.levelno]}{text}\x1b[0m"
        return text


def main() -> int:
    arguments = vars(parser().parse_args())
    handler, logger = logging.StreamHandler(), logging.getLogger("mkdocs")
    handler.setFormatter(Formatter())
    handler.addFilter(lambda r: r.levelno > logging.INFO or r.name.endswith(".coursepress"))
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        arguments.pop("command")(**arguments)
    except (WrongCallError, CourseError, OSError) as error:
        report(error)
        return 2 if isinstance(error, WrongCallError) else 1
    except KeyboardInterrupt:
        logger.error("Interrupted.")
        return INTERRUPTED
    return 0


def build(strict: bool, teacher: bool) -> None:
    """Run what is out of date, build the site and print the handouts."""
    from coursepress.host import commands

    commands.build(_settings_file(), strict, teacher)


def run(names: list[str], force: bool) -> None:
    """Run the examples that are out of date, and store the results."""
    from coursepress.host import commands

    course = Course(_settings_file())
    options, store = commands.load(course.settings)[1].config, Store(course.cache)
    by_path = {example.path: name for name, example in course.examples.items()}
    names = [by_path.get(name, name) for name in names]
    for name in names:
        if name not in course.examples:
            hint = suggestion(name, course.examples)
            raise WrongCallError(f'There is no example "{name}".{hint}')
    with store.lock():
        runner = Runner(course, store, names or course.examples, force)
        list(runner.run(options.jobs, options.timeout))
        store.prune()
    if runner.faults:
        raise CourseError(*runner.faults)


def status() -> None:
    """List each example as fresh, or as out of date with the reason, and what is held back."""
    from coursepress.host import commands

    course = Course(_settings_file())
    width = max(map(len, course.examples), default=0)
    for name, found in RunStore(course, Store(course.cache)).statuses().items():
        print(f"{name:{width}} ", f"out of date: {found.reason}" if found.reason else "fresh")
    if not course.examples:
        print("This course has no examples yet. Add one with: coursepress new NAME")
    for path, days in commands.releases(course.settings).items():
        for what, day in (("the page", days.page), ("its answers", days.answers)):
            if day > date.today():
                print(f"{path}  held back: {what}" + f", until {day}" * (day != NEVER))


def init(folder: Path) -> None:
    """Write a small working course into a new folder."""
    scaffold.course(folder)
    print(f"Wrote a course. Next:\n  cd {shlex.quote(str(folder))}\n  coursepress build")


def new(name: str) -> None:
    """Add a page and its example, and list the page in the navigation."""
    from coursepress.host import commands

    settings = _settings_file()
    print("\n".join(scaffold.page(settings, commands.docs_folder(settings), name)))


def _settings_file() -> Path:
    """The mkdocs.yml of the course that the working directory is in."""
    for folder in [Path.cwd(), *Path.cwd().parents]:
        for name in SETTINGS:
            if (folder / name).is_file():
                return folder / name
    raise WrongCallError(
        "This is not a course: there is no mkdocs.yml here or above. "
        "Change to a course's folder, or start one with: coursepress init DIR"
    )
