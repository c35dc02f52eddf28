"""Under `mkdocs serve`: write an edited page at once, ahead of the build that checks them all."""

import os
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment
from mkdocs.commands.build import _build_page, _populate_page
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation


class Draft(NamedTuple):
    """What the last good build knew about the site."""

    config: MkDocsConfig
    files: Files
    nav: Navigation
    templates: Environment

    def write(self, source: Path) -> bool:
        """Write the page that has this source, if there is one and it converts."""
        file = self.files.get_file_from_path(
            os.path.relpath(source, Path(self.config.docs_dir).resolve())
        )
        if not (file and file.page and source.is_file()):
            return False
        file.abs_dest_path = os.path.join(self.config.site_dir, file.dest_uri)
        pages = self.files.documentation_pages()
        try:
            _populate_page(file.page, self.config, self.files)
            _build_page(file.page, self.config, pages, self.nav, self.templates)
        except Exception:  # another plugin may refuse to work outside a build
            return False
        return True
