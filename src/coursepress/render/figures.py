"""The files behind a page's figures."""

from collections.abc import Mapping, Sequence

from coursepress.document.nodes import EmbeddedCell, Figure, Image, LiveView, Node


def files(nodes: Sequence[Node], stills: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those of cells' figures, and of the media in their prose. `nodes` is a whole walk."""
    figures = [node.content for node in nodes if isinstance(node, Figure)]
    media = [x for node in nodes if isinstance(node, EmbeddedCell) for x in node.files]
    found = {}
    for shown in figures + media:
        if isinstance(shown, Image):
            found[shown.file] = shown.data
        else:
            found[shown.file] = stills[shown.file]
            # Its data is a script, since a page on a disk may not fetch JSON.
            script = f"document.currentScript.figure={shown.json}"
            found[shown.file.removesuffix("jpg") + "js"] = script.encode()
    return found


def has_live_views(nodes: Sequence[Node]) -> bool:
    return any(isinstance(x, Figure) and isinstance(x.content, LiveView) for x in nodes)
