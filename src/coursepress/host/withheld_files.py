"""Keep out of the site each file under docs/ that only withheld text uses."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from coursepress.document.answers import addresses_in
from coursepress.document.displays import SCRIPT
from coursepress.document.editions import Edition
from coursepress.document.nodes import Page
from coursepress.faults import Fault

MARKDOWN_LINK = re.compile(r"\](?:\(|:) *(?:<([^<>\n]+)>|([^\s()]+))")
SNIPPET = re.compile(r"""8<-+ +["']([^"':]+)""")
NAME_START, PATH_START = r"(?<![\w.-])", r"(?<![\w./-])(?:\./)?"
INDEX = "index.html"
MAY_NAME_FILES = (".css", ".js", ".mjs", ".html", ".htm", ".svg")


def linked_by_draft(file: File, markdown: str) -> set[str]:
    """The addresses from the top of the site to which a page that is not converted may lead."""
    links = [*map("".join, MARKDOWN_LINK.findall(markdown)), *addresses_in(markdown)]
    folders = map(posixpath.dirname, [file.src_uri, unquote(file.url)])  # for Markdown, and HTML
    paths = [unquote(re.split("[?#]", link)[0]) for link in links]
    found = {posixpath.normpath(posixpath.join(x, path)) for x in folders for path in paths}
    return found | {f"{path}/{INDEX}" for path in found}


def exclude(withheld: list[File], files: Files, config: MkDocsConfig, edition: Edition) -> None:
    """Leave out some files and all that they use, but for what the rest of the site uses."""
    if not withheld:
        return
    folders = tuple(filter(None, [config.docs_dir, config.theme.custom_dir]))
    every = [x for x in files if x.inclusion.is_included()]
    own = {x for x in every if x.src_dir in folders and not x.is_documentation_page()}
    held = _with_all_used({*withheld}, every, own)
    names = {_name(x) for x in held}
    alike = [x for x in every if _name(x) in names]

    used = own - held
    templates = Path(folder).rglob("*.html") if (folder := config.theme.custom_dir) else ()
    for path in [config.config_file_path, *templates]:
        used |= _named_in(Path(path).read_text("utf-8", "replace"), "", alike)
    if indirect := held.difference(withheld):
        unlinked = edition.withheld_files({unquote(x.url) for x in indirect})
        used |= {x for x in indirect if unquote(x.url) not in unlinked}
        for page in edition.pages:
            scripts = SCRIPT.findall("".join(page.find_all(str)))
            used |= _named_in("".join(scripts), unquote(page.url), alike)
    for file in held - _with_all_used(used & own, alike, own):
        file.inclusion = InclusionLevel.EXCLUDED


def _with_all_used(start: set[File], among: list[File], own: set[File]) -> set[File]:
    """Some files, and those of the course's `own` that they name, at any depth."""
    found, unread = set(start), list(start)
    while unread:
        if (file := unread.pop()).src_uri.lower().endswith(MAY_NAME_FILES):
            text = file.content_bytes.decode(errors="replace")
            unread += (new := _named_in(text, file.dest_uri, among) & own - found)
            found |= new
    return found


def _named_in(text: str, address: str, files: list[File]) -> set[File]:
    """The files to which some text at an address leads. A name that leads nowhere may mean any."""
    text = re.sub(r"""(?<=[\w.])/(?=["'#?\s])""", f"/{INDEX}", unquote(text))
    folder = posixpath.dirname(address) or "."
    named = {x for x in files if _name(x) in text}

    def has(before: str, path: str) -> bool:
        return bool(re.search(rf"{before}{re.escape(path)}\b", text))

    exact = {x for x in named if has(PATH_START, posixpath.relpath(x.dest_uri, folder))}
    unexplained = set(map(_name, named)) - {INDEX, *map(_name, exact)}
    return exact | {x for x in named if _name(x) in unexplained and has(NAME_START, _name(x))}


def _name(file: File) -> str:
    return posixpath.basename(file.dest_uri)


def published_snippets(page: Page, files: Files, config: MkDocsConfig) -> Iterator[Fault]:
    """MkDocs would publish a snippet under docs/ by itself, whatever its page holds back."""
    for snippet in SNIPPET.finditer(page.text):
        name = posixpath.normpath(snippet[1])
        for file in files:
            is_own = file.src_dir == config.docs_dir and file.inclusion.is_included()
            if is_own and f"{file.abs_src_path}".endswith(f"/{name}"):
                message = (
                    f"this page holds something back, but {name} would be published as a file of "
                    "its own. Move it out of docs/, or list it in exclude_docs."
                )
                yield Fault(page.source, page.text.count("\n", 0, snippet.start()) + 1, message)
