"""Material's tags plugin exports the pages' titles before their references are filled in."""

import json
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from coursepress.host.theme import material_plugins


def mend_titles(config: MkDocsConfig, pages: list[Page]) -> None:
    titles = {page.url: page.title for page in pages}
    for plugin in material_plugins(config, "tags"):
        if (file := Path(config.site_dir, plugin.config["export_file"])).is_file():
            export = json.loads(file.read_bytes())
            for item in (mapping["item"] for mapping in export["mappings"]):
                item["title"] = titles.get(item["url"], item["title"])
            file.write_text(json.dumps(export))
