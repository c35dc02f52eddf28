"""The settings as MkDocs reads them, and the line of each error that it finds in them."""

import contextlib
import json
import logging
import os
import re
import subprocess
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from mkdocs.config import base
from mkdocs.config import config_options as option
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError

from coursepress.faults import CourseError, Fault
from coursepress.read import bibliography, catalogues, release
from coursepress.read.bibliography import Work
from coursepress.read.settings import Settings, fault_in
from coursepress.render import assets
from coursepress.store import fingerprints
from coursepress.store.store import Store

NAMED = re.compile(r"""['"]([\w./-]+)['"]""")  # the settings and values in a message


class Positive(option.Type[Any]):
    """An option that is a number above zero."""

    def run_validation(self, value: object) -> Any:
        if isinstance(value, bool) or super().run_validation(value) <= 0:
            raise base.ValidationError(f"Expected a number above 0, but received: {value}")
        return value


class Day(base.BaseConfigOption[date]):
    """An option that is true, false or a date."""

    def __init__(self) -> None:
        super().__init__()
        self.default = True

    def run_validation(self, value: object) -> date:
        if not (day := release.day_of(value)):
            raise base.ValidationError(f"Expected true, false or a date, but received: {value}")
        return day


class Options(base.Config):
    """What may stand under `coursepress:` in mkdocs.yml."""

    timeout = Positive((int, float), default=600)
    jobs = Positive(int, default=os.process_cpu_count() or 1)
    paper = option.Choice(("a4", "letter"), default="a4")
    share = option.ListOfItems(option.Type(str), default=[])
    solutions = Day()
    slides = option.Type(bool, default=False)
    bibliography = option.Optional(option.Type(str))


def settings_from(
    config: MkDocsConfig,
    options: Options,
    store: Store,
    handouts: bool,
    shows_all: bool,
    deploys: bool,
) -> Settings:
    root, i18n = Path(config.config_file_path).parent, config.plugins.get("i18n")
    is_translation = not getattr(i18n, "is_default_language_build", True)
    language = getattr(i18n, "current_language", None) or config.theme.get("language") or "en"
    return Settings(
        site_dir=Path(config.site_dir),
        docs_dir=Path(config.docs_dir).resolve(),
        name=config.site_name,
        description=config.site_description or "",
        author=config.site_author or "",
        copyright=config.copyright or "",
        logo=config.theme.get("logo") or "",
        styles=[x for x in config.extra_css if not re.match(rf"/|\w+:|{assets.FOLDER}/", x)],
        words=catalogues.load(root, language, config.theme.get("direction")),
        folder=f"{language}/" * is_translation,
        works=_works(root, options.bibliography, store) if options.bibliography else None,
        site_url=config.site_url or "",
        repo_url=config.repo_url or "",
        branch=config.remote_branch if deploys and _pushes_to_repo_url(config) else "",
        directory_urls=config.use_directory_urls,
        handouts=handouts,
        today=date.today(),
        shows_all=shows_all,
        **{name: value for name, value in options.items() if name != "bibliography"},
    )


def _pushes_to_repo_url(config: MkDocsConfig) -> bool:
    """`gh-deploy` pushes to a remote of git's, which may be a fork or another repository."""
    command = ["git", "config", "--get", f"remote.{config.remote_name}.url"]
    remote = subprocess.run(command, capture_output=True, text=True).stdout
    theirs, ours = (
        re.split("[/:@]", url.strip().lower().rstrip("/").removesuffix(".git"))[-3:]
        for url in (remote, config.repo_url or "")
    )
    return theirs == ours


def _works(root: Path, path: str, store: Store) -> dict[str, Work]:
    def make() -> bytes:
        return json.dumps([vars(x) for x in bibliography.read(root, path).values()]).encode()

    recipe = fingerprints.publisher("read/bibliography.py", "read/bibtex.py")
    stored = store.get_or_make("works", make, recipe, fingerprints.content(root / path))
    return {fields["key"]: Work(**fields) for fields in json.loads(stored)}


@contextlib.contextmanager
def faults_located(settings: Path) -> Iterator[None]:
    """MkDocs logs what is wrong with its settings, and then raises an error that only counts."""
    logger, messages = base.log, []

    def collect(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING:
            messages.append(record.getMessage())
        return record.levelno < logging.ERROR

    logger.addFilter(collect)
    try:
        yield
    except ConfigurationError as error:
        mark = getattr(error.__context__, "problem_mark", None)
        raise CourseError(Fault(settings.name, mark.line + 1 if mark else 1, str(error))) from None
    except Abort as error:
        if "configuration" not in str(error):
            raise
        raise CourseError(*(fault_in(settings, x, NAMED.findall(x)) for x in messages)) from None
    finally:
        logger.removeFilter(collect)
