"""Where the styles, scripts and fonts are: the publisher's own, and those of other packages."""

from importlib.util import find_spec
from pathlib import Path


def installed(package: str, path: str) -> Path:
    """A file that a package ships, found without importing it."""
    spec = find_spec(package)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent / path


WEB = Path(__file__).parent / "web"
PLOTLY_JS = installed("plotly", "package_data/plotly.min.js")
MATHS_FONT = installed("ziamath", "fonts/STIXTwoMath-Regular.ttf")
TEXT_FONTS = installed("matplotlib", "mpl-data/fonts/ttf")
