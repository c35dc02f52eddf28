"""Copies of files as scripts, since a page that is opened from a disk may load nothing else."""

import json
from pathlib import Path

# What Material's `offline` plugin loads for search. web/iframe-worker.js does that job.
REMOTE_WORKER = "https://unpkg.com/iframe-worker/shim"


def write_scripts(site: Path, languages: list[str]) -> None:
    """Add the search index as Material reads it, and the downloads as web/save.js does.

    `languages` has the folder of each language in the site.
    """
    index = site / "search/search_index.json"
    if index.is_file():
        index.with_suffix(".js").write_bytes(b"var __index = " + index.read_bytes())
    for notebook in [x for top in languages for x in site.glob(f"{top}notebooks/**/*.ipynb")]:
        for file in filter(Path.is_file, [notebook, notebook.with_suffix(".py")]):
            text = json.dumps(file.read_bytes().decode(errors="replace"))
            Path(f"{file}.js").write_text(f"document.currentScript.content={text}")
