"""The steps of a build, in order."""

from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Protocol

from coursepress.document.editions import Edition
from coursepress.document.nodes import Page
from coursepress.document.results import Results
from coursepress.faults import Fault
from coursepress.progress import each_warning_once
from coursepress.read.course import Course
from coursepress.read.settings import Settings
from coursepress.render.background import Background
from coursepress.render.contents import Contents
from coursepress.render.staging import StagedSite
from coursepress.render.website import Website
from coursepress.run.runner import Runner
from coursepress.store.store import Store


class Host(Protocol):
    """The site generator. A step that it does in its own time yields until it is done."""

    def start(self, folder: Path, runner: Runner) -> None:
        """Get ready to write into a folder. The examples run next."""

    def languages(self) -> Iterator[Settings]:
        """The settings for each language of the site. Most sites have one."""

    def read_pages(self, results: Results) -> Generator[None, None, list[Page]]:
        """Convert the Markdown. The pages come in the order of the navigation."""

    def drafts(self) -> list[Page]:
        """The pages that it leaves out, with their Markdown as their text."""

    def report(self, faults: list[Fault]) -> None:
        """Stop the build for these faults, unless a preview must start in spite of them."""

    def write_pages(self, edition: Edition, contents: Contents) -> Iterator[None]:
        """Write the edition's pages, and no others, inside the theme."""

    def has_failed(self) -> bool:
        """Whether the generator will end with an error of its own."""


def build(course: Course, store: Store, settings: Settings, host: Host) -> Generator[None]:
    """Nothing is published before the last step, so closing the generator abandons the build."""
    with store.lock(), each_warning_once(), StagedSite(course, settings.site_dir) as site:
        with Background(store) as background:
            runner = Runner(course, store, course.examples)
            host.start(site.folder, runner)
            results = Results(course)
            website = Website(site, results, store, background)
            website.prepare(runner, settings)
            for example, run in runner.run(settings.jobs, settings.timeout):
                website.stills.request(results.add(example, run))

            for language in host.languages():
                pages = yield from host.read_pages(results)
                edition = Edition(pages, host.drafts(), results, language)
                host.report([*runner.faults, *edition.faults])
                contents = website.add_language(edition.pages, language)
                yield from host.write_pages(edition, contents)
            website.check()
            if not host.has_failed():  # printing takes long, and may itself give a warning
                website.finish()
        if not host.has_failed():
            site.publish()
            store.prune()
