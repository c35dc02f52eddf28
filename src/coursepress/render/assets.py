"""The styles, scripts and fonts: the publisher's own, and those of other packages."""

from importlib.util import find_spec
from pathlib import Path

from coursepress.render.staging import SiteFolder


def installed_file(package: str, path: str) -> Path:
    """A file that a package ships, found without importing it."""
    spec = find_spec(package)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / path


FOLDER = "assets/coursepress"
WEB = Path(__file__).parents[1] / "web"
STYLES = ["site.css", "figures.css", "maths.css", "displays.css"]
STYLES += ["references.css", "practice/quiz.css", "tasks/task.css"]
EARLY_SCRIPTS = ["load.js", "iframe-worker.js", "search.js"]  # these run before the theme's
SCRIPTS = ["view.js", "live.js", "enlarge.js", "scroll.js", "unfold.js", "save.js", "displays.js"]
SCRIPTS += ["practice/storage.js", "practice/quiz.js", "practice/progress.js", "references.js"]
SCRIPTS += ["tasks/task.js"]
PLOTLY_JS = installed_file("plotly", "package_data/plotly.min.js")
MATHS_FONT = installed_file("ziamath", "fonts/STIXTwoMath-Regular.ttf")
TEXT_FONTS = installed_file("matplotlib", "mpl-data/fonts/ttf")


def write(site: SiteFolder) -> None:
    site.copy_into(FOLDER, {name: WEB / name for name in STYLES + EARLY_SCRIPTS + SCRIPTS})


def write_plotly(site: SiteFolder) -> None:
    """What live views need."""
    site.copy_into(FOLDER, {x.name: x for x in (PLOTLY_JS, WEB / "plot.js", WEB / "camera.js")})
    site.write(f"{FOLDER}/plotly-licence.txt", _plotly_licence())


def _plotly_licence() -> bytes:
    """The notice at the top of plotly.js, and the text of its licence, from Plotly's package."""
    with PLOTLY_JS.open("rb") as script:
        notice = b"".join(script.read(1000).partition(b"*/")[:2])
    texts = PLOTLY_JS.parents[2].glob("plotly-*.dist-info/**/LICENSE*.txt")
    return b"\n\n".join([notice, *map(Path.read_bytes, texts)])
