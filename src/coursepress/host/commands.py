"""What the `coursepress` command asks of MkDocs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import mkdocs.commands.build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure.files import get_files
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data
from mkdocs.utils.yaml import yaml_load

from coursepress.faults import CourseError
from coursepress.host.plugin import Plugin
from coursepress.host.settings import faults_located
from coursepress.host.theme import material_plugins
from coursepress.progress import timed
from coursepress.read import release
from coursepress.read.settings import fault_in

TEACHERS_SITE = "site-teacher"


def load(settings: Path, strict: bool = False) -> tuple[MkDocsConfig, Plugin]:
    os.chdir(settings.parent)  # MkDocs takes some paths in its settings from the working directory
    with faults_located(settings):
        config = load_config(settings.name, strict=strict or None)
    plugin = config.plugins.get("coursepress")
    if not isinstance(plugin, Plugin):
        message = "add the publisher: plugins: [search, coursepress]"
        raise CourseError(fault_in(settings, message, ["plugins"]))
    return config, plugin


@contextmanager
def _errors_as_faults() -> Iterator[None]:
    try:
        yield
    except MkDocsException as error:
        raise CourseError(error.format_message()) from None


@_errors_as_faults()
def build(settings: Path, strict: bool, teacher: bool) -> None:
    config, plugin = load(settings, strict)
    plugin.handouts, plugin.shows_all = True, teacher
    if teacher:
        config.site_dir, config.draft_docs = str(settings.parent / TEACHERS_SITE), None
    with timed("Published") as notes:
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs.commands.build.build(config)
        finally:
            config.plugins.on_shutdown()
        if teacher:  # in case the course's own file does not name the folder
            Path(config.site_dir, ".gitignore").write_text("*\n")
        notes.append(f"{os.path.relpath(config.site_dir)}/")


@_errors_as_faults()
def releases(settings: Path) -> dict[str, release.Release]:
    """When each page is published, and its answers, by the page's path."""
    config, plugin = load(settings)
    files, found, faults = get_files(config), {}, []
    metas = material_plugins(config, "meta")  # they add the settings of each folder's .meta.yml
    for meta in metas:
        meta.on_files(files, config=config)
    for file in files.documentation_pages():
        path, page = os.path.relpath(file.abs_src_path or ""), Page(None, file, config)
        text = file.content_bytes.decode("utf-8-sig", "replace").replace("\r\n", "\n")
        page.meta = get_data(text)[1]
        for meta in metas:
            meta.on_page_markdown(text, page=page, config=config, files=files)
        found[path], own = release.read(path, text, page.meta, plugin.config.solutions)
        faults += own
    if faults:
        raise CourseError(*faults)
    return found


def docs_folder(settings: Path) -> str:
    with faults_located(settings), settings.open("rb") as file:
        return str(yaml_load(file).get("docs_dir") or "docs")
