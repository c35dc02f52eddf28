"""Show each display as its plan allows, on screen or on paper, and warn of what is lost."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from coursepress import progress
from coursepress.document.displays import Display
from coursepress.document.nodes import Element, Node, Page, Solution, transform, walk
from coursepress.document.outputs import file_for
from coursepress.document.scripted import template
from coursepress.faults import Fault
from coursepress.render import hosts, libraries
from coursepress.render.assets import FOLDER
from coursepress.render.background import Background
from coursepress.render.display_ids import UniqueIds
from coursepress.render.display_plans import DIAGRAM, MOST_CHARACTERS, Plan, Planner
from coursepress.render.html import action_button
from coursepress.render.staging import StagedSite
from coursepress.render.trials import Trials
from coursepress.store.fingerprints import digest
from coursepress.store.store import Store


class Displays:
    """The displays of one build."""

    def __init__(self, course: Path, store: Store, background: Background) -> None:
        self._planner = Planner(course, Trials(store, background))
        self._wanted: list[tuple[Page, str, Fault]] = []  # what scripts load and the course lacks

    def files(self, pages: list[Page]) -> dict[str, bytes]:
        """The files that these pages' displays need. This is the step that warns."""
        for page in pages:  # first, so that the trials run side by side
            for display in page.find_all(Display):
                self._planner.start(display)
        files: dict[str, bytes] = {}
        for page in pages:
            for display, plan in self._planned(page):
                for path, data in (_files(plan) | plan.to_publish).items():
                    if files.setdefault(path, data) != data:
                        clash = f"this display's file would be {path}, and so is another's"
                        progress.warn(Fault(*display.place, f"{clash}. Rename it."))
                for fault in display.warnings:
                    progress.warn(fault)
                if loss := _loss(plan):
                    progress.warn(Fault(*display.place, loss))
                for address in plan.found.missing:
                    fault = Fault(*display.place, f"this display loads {address}")
                    self._wanted.append((page, address, fault))
        return files

    def check_files(self, site: StagedSite, chapters: list[Page]) -> None:
        """Warn of what a display loads that is not in the course, unless the build has made it."""
        printed = {page.url for page in chapters}
        for page, address, fault in self._wanted:
            if not (site.folder / unquote(page.resolve(address) or "")).exists():
                advice = "which is not in the site. Put it beside the example."
            elif page.url in printed:
                advice = "which is not a file of the course, so it is not printed."
            else:
                continue
            progress.warn(replace(fault, message=f"{fault.message}, {advice}"))

    def on_screen(self, page: Page) -> Page:
        return self._with_stand_ins(page, _on_screen)

    def on_paper(self, chapters: list[Page]) -> list[Page]:
        return [self._with_stand_ins(page, _on_paper) for page in chapters]

    def _planned(self, page: Page) -> Iterator[tuple[Display, Plan]]:
        displays = page.find_all(Display)
        return zip(displays, self._planner.plans(displays, page), strict=True)

    def _with_stand_ins(self, page: Page, stand_in: Callable[[Plan, Page], str | None]) -> Page:
        if not page.find_all(Display):
            return page
        planned, ids = self._planned(page), UniqueIds()

        def show(node: Node) -> Node:
            if not isinstance(node, Display):
                return node
            _, plan = next(planned)
            if (html := stand_in(plan, page)) is not None:
                # The page has a handout with solutions, whatever stands in for one.
                solutions = [Solution("", "") for x in walk([node]) if isinstance(x, Solution)]
                return replace(node, children=[html, *solutions])
            ids.add(plan.source)
            children = _with_html_changed(
                node.children, lambda x: hosts.with_cell_marked(ids.renamed(x), node.place)
            )
            return replace(node, children=children)

        return replace(page, body=transform(page.body, show))


def _with_html_changed(nodes: Sequence[Node], change: Callable[[str], str]) -> list[Node]:
    def changed(node: Node) -> Node:
        if isinstance(node, Element):
            return replace(node, opening=change(node.opening))
        return change(node) if isinstance(node, str) else node

    return transform(nodes, changed)


def _loss(plan: Plan) -> str | None:
    """Why a display cannot be shown as its author meant."""
    found, what = plan.found, "this diagram" if plan.is_diagram else "this display"
    if found.remote:
        advice = libraries.advice(found.remote, plan.source)
        return f"{what} needs {found.remote[0][:200]}, so a notice takes its place. {advice}"
    if plan.has_failed:
        error = " ".join(found.errors[0].split())[:300]
        return f"{what} fails in the browser, and is not printed: {error}"
    return f"{what} could not be tried. {found.no_browser}" if found.no_browser else None


def _script(plan: Plan) -> tuple[str, bytes] | None:
    """The file that web/displays.js loads. It is a script, since a page on a disk cannot fetch."""
    if plan.found.remote:
        document = (
            plan.document if plan.earlier else template("frame", earlier="", html=plan.source)
        )
    elif plan.is_framed and not (plan.has_failed or (plan.is_diagram and plan.still)):
        document = plan.document
    else:
        return None
    script = f"document.currentScript.html={json.dumps(document)}".encode()
    return f"{FOLDER}/displays/{digest(script)[:16]}.js", script


def _files(plan: Plan) -> dict[str, bytes]:
    name, script = _script(plan) or ("", b"")
    uses_copies = libraries.SITE.encode() in script
    files = {x: data for x, data in plan.files.items() if uses_copies or "/libraries/" not in x}
    files |= {name: script} if script else {}
    return files | ({file_for(plan.still, "png"): plan.still} if plan.still else {})


def _on_screen(plan: Plan, page: Page) -> str | None:
    """What stands in for a display, or None if it stands in the page itself."""
    if not (plan.is_framed or plan.found.remote):
        return None  # even if it failed: the theme or the page may have the script that it lacked
    if not (script := _script(plan)):
        return _still(plan, page) if plan.still else _notice(page.words("This could not be drawn."))
    source = f' data-file="{script[0]}"'
    if plan.found.remote:
        names = ", ".join(dict.fromkeys(urlsplit(x).hostname or x for x in plan.found.remote))
        words = page.words("This needs another website: {hosts}.", hosts=names)
        return _notice(words, source, action_button(page.words("Load it")))
    if plan.still:
        return _still(plan, page, source, action_button(page.words("Explore")))
    if plan.found.no_browser or plan.found.missing:
        words = page.words("This is loaded when you ask for it.")
        return _notice(words, source, action_button(page.words("Load it")))
    return ""  # it shows nothing, as one that only loads a library


def _on_paper(plan: Plan, page: Page) -> str | None:
    if not plan.is_active and len(plan.source) <= MOST_CHARACTERS:
        return None
    if plan.has_failed and not plan.found.remote:
        return _notice(page.words("This could not be drawn."))
    if plan.found.remote or plan.found.missing:
        return _notice(page.words("This cannot be shown on paper. See the website."))
    if plan.still:
        return _still(plan, page)
    return "" if plan.is_framed else None


def _still(plan: Plan, page: Page, attributes: str = "", button: str = "") -> str:
    if plan.is_diagram:  # its source says in words what it shows
        alt = " ".join(plan.source.removeprefix(DIAGRAM).partition("</pre>")[0].split())
    else:
        alt = escape(page.words("Output of a cell"))
    address, (width, height) = page.root + file_for(plan.still, "png"), plan.found.size
    image = f'<img src="{address}" alt="{alt}" width="{width}" height="{height}" loading="lazy">'
    tag = "div" if button else "p"  # web/enlarge.js serves a picture in a paragraph
    return f'<{tag} class="cp-still"{attributes}>{image}{button}</{tag}>'


def _notice(words: str, attributes: str = "", button: str = "") -> str:
    return f'<p class="cp-notice"{attributes}>{escape(words)}{button}</p>'
