"""What the plugin adds to a course's MkDocs settings."""

import re
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from coursepress.render.assets import EARLY_SCRIPTS, FOLDER, SCRIPTS, STYLES
from coursepress.render.offline import REMOTE_WORKER

EXTENSIONS = [
    "admonition",
    "footnotes",
    "md_in_html",
    "pymdownx.details",
    "pymdownx.superfences",
    "pymdownx.tabbed",
]
MATERIAL = ("material", "materialx")  # the theme and its fork
GOOGLE_FONTS = {"text": "Roboto", "code": "Roboto Mono"}  # Material's default
SEARCH, SEARCH_FIELD = '<div class="md-search"', '<input type="text" class="md-search__input"'


def configure(config: MkDocsConfig) -> None:
    config.markdown_extensions += [x for x in EXTENSIONS if x not in config.markdown_extensions]
    config.mdx_configs.setdefault("pymdownx.tabbed", {}).setdefault("alternate_style", True)
    # First, so that the course's own styles win.
    config.extra_css[:0] = [f"{FOLDER}/{name}" for name in STYLES]
    config.extra_javascript += [f"{FOLDER}/{name}" for name in SCRIPTS]
    polyfills = [url for url in config.extra.get("polyfills", []) if url != REMOTE_WORKER]
    config.extra["polyfills"] = polyfills + [f"{FOLDER}/{name}" for name in EARLY_SCRIPTS]
    theme = config.theme
    if theme.name in MATERIAL:
        theme["features"] = [*(theme.get("features") or []), "content.code.copy"]
        if theme.get("font") == GOOGLE_FONTS:
            theme["font"] = False


def material_plugins(config: MkDocsConfig, name: str) -> list[Any]:
    """Each instance of one of the theme's plugins. MkDocs calls a second "material/blog #2"."""
    pattern = rf"({'|'.join(MATERIAL)})/{name}( #\d+)?"
    return [plugin for key, plugin in config.plugins.items() if re.fullmatch(pattern, key)]


def adjust_html(html: str) -> str:
    """A page that asks no host for its repository's stars, and whose search dialog has a name."""
    html = html.replace(' data-md-component="source"', "")
    html = html.replace(SEARCH, f'{SEARCH} aria-labelledby="cp-search"', 1)
    return html.replace(SEARCH_FIELD, f'{SEARCH_FIELD} id="cp-search"', 1)
