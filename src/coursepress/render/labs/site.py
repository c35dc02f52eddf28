"""The labs of a site: a zip for each lesson, and its notebooks for Colab."""

import posixpath
import re
from urllib.parse import quote

from coursepress.document.answers import without_answers
from coursepress.document.nodes import Page
from coursepress.document.offers import lab_file
from coursepress.document.results import Results
from coursepress.read.settings import Settings
from coursepress.render import links, sharing
from coursepress.render.labs import lesson
from coursepress.render.labs.notebook import LabNotebook, setup_code
from coursepress.render.labs.steps import PICTURE, steps_of
from coursepress.render.listings import Listings
from coursepress.render.requirements import PYTHON, requirements
from coursepress.render.sharing import SharedFiles
from coursepress.render.staging import StagedSite
from coursepress.store.store import Store

GITHUB = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?")
COLAB = "https://colab.research.google.com/github/{repository}/blob/{branch}/{file}"


class Labs:
    """The labs of one language. `names` are those of the pages that have one."""

    def __init__(
        self,
        results: Results,
        store: Store,
        settings: Settings,
        shared: SharedFiles,
        pages: list[Page],
    ) -> None:
        self._course, self._store, self._settings = results.course, store, settings
        self._shared = shared
        self._labs: dict[str, list[LabNotebook]] = {}
        for page in (x for x in pages if x.is_printed and x.examples):
            students = without_answers(page)
            self._labs[page.name] = [self._plan(students, x) for x in page.examples]
        self.names = set(self._labs)

    def links(self, page: Page) -> list[str]:
        if page.name not in self._labs:
            return []
        words, notebooks = page.words, self._labs[page.name]
        offers = [links.link(page.root + lab_file(page), words("Lab (.zip)"), "lab")]
        for notebook in notebooks if self._repository else ():
            label = words("Open in Colab") + f": {notebook.example}" * (len(notebooks) > 1)
            branch, file = self._settings.branch, _colab_file(notebook)
            url = COLAB.format(repository=self._repository, branch=branch, file=file)
            offers.append(links.link(url, label, "colab"))
        return offers

    def write(self, site: StagedSite, listings: Listings) -> None:
        """The pages' images must be in the site already."""
        for notebooks in self._labs.values():
            page = notebooks[0].page
            site.write(lab_file(page), self._zip(page, notebooks, site, listings))

    @property
    def _repository(self) -> str:
        """Colab opens only what is in a repository on GitHub, as a site is after `gh-deploy`."""
        settings = self._settings
        found = GITHUB.fullmatch(settings.repo_url)
        return found[1] if found and settings.branch and settings.site_url else ""

    def _plan(self, page: Page, name: str) -> LabNotebook:
        finder, shown = self._shared.needs, {x.cell.line for x in lesson.embedded(page, name)}
        cells = finder.for_students.get(name, [])
        steps = steps_of(self._store, self._course.examples[name], cells, shown)
        needs = finder.find(name, [step.cell for step in steps])
        libraries = needs.libraries + ["plotly"] * any(x.magic.endswith(PICTURE) for x in steps)
        required = requirements(self._course.root, self._store, libraries)
        return LabNotebook(page, name, steps, needs, required)

    def _zip(
        self, page: Page, notebooks: list[LabNotebook], site: StagedSite, listings: Listings
    ) -> bytes:
        site_url = self._settings.site_url
        folder = posixpath.basename(page.name.removesuffix("/index"))
        by_path = {self._course.examples[x.example].path: x for x in notebooks}
        bundle = self._shared.bundle({path: x.needs for path, x in by_path.items()})
        files, places = dict(bundle.files), []
        for path, notebook in by_path.items():
            places.append(place := f"{posixpath.splitext(bundle.place(path))[0]}.ipynb")
            address = f"{site_url.rstrip('/')}/{quote(lab_file(page))}"
            home = posixpath.dirname(f"{folder}/{place}")
            setup = [setup_code("colab", address, home, notebook.requirements)] if site_url else []
            files[place] = notebook.write(self._store, listings, site.folder, site_url, setup)
            if self._repository:
                site.write(_colab_file(notebook), files[place])
        required = sorted({"jupyterlab", *(x for own in notebooks for x in own.requirements)})
        version = page.words("The course was run with Python {version}.", version=PYTHON)
        files["requirements.txt"] = "\n".join([f"# {version}", *required, ""]).encode()
        files.setdefault("README.txt", self._readme(page, places, bundle).encode())

        def make() -> bytes:
            inside = {f"{folder}/{name}": data for name, data in files.items()}
            return sharing.zipped(inside, compress=True)

        recipe = sharing.RECIPE, folder, list(files)
        return self._store.get_or_make("labs", make, *recipe, *files.values())

    def _readme(self, page: Page, notebooks: list[str], bundle: sharing.Bundle) -> str:
        words, settings = page.words, self._settings
        first = notebooks[0] if re.fullmatch(r"[\w./-]+", notebooks[0]) else f'"{notebooks[0]}"'
        commands = [
            "python -m venv .venv",
            "source .venv/bin/activate    # Windows: .venv\\Scripts\\activate",
            "pip install -r requirements.txt",
            f"jupyter lab {first}",
        ]
        paragraphs = [
            f"{page.title}\n{settings.name}",
            words("With Python {version}, run these commands in this folder:", version=PYTHON),
            "\n".join(f"    {command}" for command in commands),
        ]
        if notebooks[1:]:
            paragraphs.append(words("The notebooks are: {names}", names=", ".join(notebooks)))
        if bundle.missing:
            home = settings.repo_url or words("the course’s author")
            paragraphs.append(words("Get these files from {home}, and put them here:", home=home))
            paragraphs.append("\n".join(f"    {x}" for x in bundle.missing))
        if settings.site_url:
            paragraphs.append(
                words("Or upload the notebook to Google Colab. Its first cell fetches the rest.")
            )
        return "\n\n".join(paragraphs) + "\n"


def _colab_file(notebook: LabNotebook) -> str:
    return f"labs/{notebook.page.name}/{notebook.example}.ipynb"
