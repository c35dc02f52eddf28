"""MkDocs as the pipeline's host: its files and pages, for the time of one build."""

import logging
import posixpath
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import replace
from html import escape, unescape
from pathlib import Path
from urllib.parse import unquote

import markdown
import mkdocs
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.utils import CountHandler

from coursepress.document.answers import ID
from coursepress.document.editions import Edition
from coursepress.document.nodes import Page
from coursepress.document.reader import PageReader
from coursepress.document.results import Results
from coursepress.faults import CourseError, Fault, not_utf8
from coursepress.host import blog, navigation, offered_links, tags, withheld_files
from coursepress.read import release
from coursepress.read.course import relative
from coursepress.read.settings import Settings
from coursepress.render import links
from coursepress.render.contents import Contents
from coursepress.render.search import HiddenParts
from coursepress.run.runner import Runner


class MkDocsHost(ExitStack):
    """Does the pipeline's steps as the plugin passes on MkDocs' events, until it is closed."""

    templates: Environment
    nav: Navigation

    def __init__(self, config: MkDocsConfig) -> None:
        super().__init__()
        self.config, self._docs = config, Path(config.docs_dir).resolve()
        self.next_language: Settings | None = None
        self.hidden = HiddenParts()

    def start(self, folder: Path, runner: Runner) -> None:
        self.callback(setattr, self.config, "site_dir", self.config.site_dir)
        self.config.site_dir = str(folder)
        # MkDocs counts warnings only after its last event, too late to keep the site as it is.
        self._warnings = CountHandler(level=logging.WARNING)
        logger = logging.getLogger(mkdocs.__name__)  # ProperDocs has its own name here
        logger.addHandler(self._warnings)
        self.callback(logger.removeHandler, self._warnings)

    def has_failed(self) -> bool:
        return bool(self.config.strict and self._warnings.get_counts())

    def languages(self) -> Iterator[Settings]:
        while self.next_language:
            self.settings, self.next_language = self.next_language, None
            self._readers: dict[str, tuple[MkDocsPage, PageReader]] = {}
            self._notebooks: dict[str, str] = {}  # the example of each notebook page
            self._faults: list[Fault] = []
            yield self.settings

    def report(self, faults: list[Fault]) -> None:
        if faults := list(dict.fromkeys([*self._faults, *faults])):
            raise CourseError(*faults)

    def read_pages(self, results: Results) -> Generator[None, None, list[Page]]:
        self.results = results
        yield
        listed = [page.file.src_uri for page in self.nav.pages]
        paths = [x for x in dict.fromkeys([*listed, *self._readers]) if x in self._readers]
        return [replace(self._page(self._readers[x][0]), in_navigation=x in listed) for x in paths]

    def drafts(self) -> list[Page]:
        excluded = self.files.documentation_pages(inclusion=InclusionLevel.is_excluded)
        self._drafts = [(x, self._text_of(x)) for x in excluded if x.src_uri not in self._readers]
        return [Page(self.source_of(x), self._name(x), x.url, "", text) for x, text in self._drafts]

    def is_held(self, page: MkDocsPage) -> bool:
        day = release.day_of(page.meta.get("publish"))
        return bool(day and day > self.settings.today and not self.settings.shows_all)

    def write_pages(self, edition: Edition, contents: Contents) -> Iterator[None]:
        self._edition, self.contents = edition, contents
        self.published = {page.url: page for page in edition.pages}
        converted = [page for page, _ in self._readers.values()]
        unpublished = [page for page in converted if page.url not in self.published]
        navigation.remove_pages(self.nav, unpublished)
        blog.remove_links(converted, unpublished)
        for page in converted:
            if page.url in self.published:
                self._fill(page, self.published[page.url])
            else:
                self.files.remove(page.file)
        tags.mend_titles(self.config, converted)
        self._exclude_withheld_files()
        yield
        pages = [reader.page for _, reader in self._readers.values()]
        offered_links.warn_of_missing(pages, edition.offered, Path(self.config.site_dir))

    def revise(self, page: MkDocsPage) -> None:
        """Take one page that has been converted again."""
        self._fill(page, self._edition.revised(self._page(page)))

    def excerpt(self, page: MkDocsPage, title: str) -> tuple[str, str] | None:
        """The title that a blog gives a post, filled in, and the post's HTML."""
        if not (published := self.published.get(page.url)):
            return None
        title = self._edition.labels.fill_heading(title, published, escape)
        return title, self.contents.body(published)

    def add_pages(self, files: Files) -> None:
        """A notebook page for each example, and a list of the handouts."""
        self.files = files
        for name in sorted(self.results.runs):
            example, path = self.results.course.examples[name], f"notebooks/{name}/index.md"
            if taken := files.src_uris.get(path) or files.src_uris.get(f"notebooks/{name}.md"):
                clash = f"the notebook of {example.path} has this page's address"
                self._faults.append(Fault(self.source_of(taken), 1, f"{clash}. Rename the page."))
                continue
            self._notebooks[path] = name
            self._add(path, links.notebook_markdown(example)).inclusion = InclusionLevel.NOT_IN_NAV
        paths = [f"{name}.md" for name in links.LISTS_OF_HANDOUTS]
        if self.settings.handouts and not any(map(files.get_file_from_path, paths)):
            self._add(paths[-1], f"# {self.settings.words('Handouts')}\n")
            if self.config.nav and paths[-1] not in self.config.nav:
                self.config.nav = [*self.config.nav, paths[-1]]

    def reader_for(self, page: MkDocsPage) -> PageReader:
        file, settings = page.file, self.settings
        name, source, faults = self._name(file), self.source_of(file), []
        try:
            text = file.content_string
        except UnicodeDecodeError as error:
            faults.append(not_utf8(source, error))
            text = file.content_string = ""
        root, notebook = "../" * file.dest_uri.count("/"), self._notebooks.get(file.src_uri, "")
        empty = Page(source, name, page.url, root, text, notebook_of=notebook, faults=faults)
        reader = PageReader(
            self.results, replace(empty, words=settings.words, works=settings.works)
        )
        self._readers[file.src_uri] = page, reader
        return reader

    def source_of(self, file: File) -> str:
        course = self.results.course
        if file.src_uri in self._notebooks:
            return course.examples[self._notebooks[file.src_uri]].path
        return relative(course.root, self._docs / file.src_uri)

    def _name(self, file: File) -> str:
        # With mkdocs-static-i18n, x.fr.md has the normal name x.md, and goes into fr/.
        path = getattr(file, "norm_src_uri", file.src_uri)
        return self.settings.folder + posixpath.splitext(path)[0]

    def _add(self, path: str, content: str) -> File:
        file = File.generated(self.config, path, content=content)
        file.dest_uri = self.settings.folder + file.dest_uri
        # mkdocs-static-i18n expects these of every page.
        language = self.settings.words.language
        vars(file).update(
            locale=language, locale_alternate_of=language, alternates={language: file}
        )
        self.files.append(file)
        return file

    def _page(self, page: MkDocsPage) -> Page:
        _, reader = self._readers[page.file.src_uri]
        model, default = reader.page, self.settings.solutions
        days, faults = release.read(model.source, model.text, page.meta, default)
        body, title = reader.nodes(page.content or ""), unescape(str(page.title))
        model.faults.extend(faults)
        handout, slides = page.meta.get("handout"), page.meta.get("slides")
        return replace(model, body=body, title=title, handout=handout, slides=slides, release=days)

    def _fill(self, page: MkDocsPage, published: Page) -> None:
        """From here on, no theme or plugin finds anything in the page that is withheld."""
        page.content = self.contents.content(published, self.hidden.hide)
        anchors = {unescape(anchor) for anchor in ID.findall(page.content)}
        page.toc.items = navigation.with_anchor_in(
            anchors,
            page.toc.items,
            lambda x: self._edition.labels.fill_heading(x, published, escape),
        )
        if published.title != unescape(str(page.title)):
            page.title = escape(published.title)

    def _exclude_withheld_files(self) -> None:
        drafted = {x for draft in self._drafts for x in withheld_files.linked_by_draft(*draft)}
        addresses, results = self._edition.withheld_files(drafted), self._edition.withheld_results()
        withheld = [
            file
            for file in self.files
            if {unquote(file.url), file.src_uri} & addresses or self.source_of(file) in results
            if not file.is_documentation_page()
        ]
        withheld_files.exclude(withheld, self.files, self.config, self._edition)
        open_pages = {url for url, page in self.published.items() if not page.lacks_answers}
        held = [x.page for _, x in self._readers.values() if x.page.url not in open_pages]
        find = withheld_files.published_snippets
        self.report([fault for page in held for fault in find(page, self.files, self.config)])

    def _text_of(self, file: File) -> str:
        """The Markdown of a page that MkDocs does not convert, with its snippets."""
        text = file.content_bytes.decode("utf-8-sig", "replace")
        lines, name = text.expandtabs(4).splitlines(), "pymdownx.snippets"
        if name in self.config.markdown_extensions:
            options = self.config.mdx_configs.get(name, {}) | {"check_paths": False}
            md = markdown.Markdown(extensions=[name], extension_configs={name: options})
            lines = md.preprocessors["snippet"].run(lines)
        return "\n".join(lines)
