"""Make the tags of a PDF that Chromium printed fewer, and the same in each build.

Chromium wraps each run of text, such as a word of highlighted code, in a tag of the kind
`NonStruct`. Readers skip those tags, but they are 85% of a book's objects, and so of its binding.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from pikepdf import Array, Dictionary, Name, NameTree, NumberTree, Pdf

NAME = re.compile(rb"\(node(\d{8})\)")  # by which a table's cells find their headers
BARE = {"/Type", "/S", "/P", "/Pg", "/K"}  # a tag with other keys has a language, a name or a role
type Object = Any  # a value in a PDF, whose type only the file knows


def tidied(printed: bytes) -> bytes:
    """Raises a PdfError if the file is damaged."""
    # The browser's own numbers, and even their order, differ from one start to the next.
    ranks = {name: rank for rank, name in enumerate(re.findall(rb"/ID " + NAME.pattern, printed))}
    printed = NAME.sub(lambda name: b"(node%08d)" % ranks.get(name[1], len(ranks)), printed)
    with Pdf.open(io.BytesIO(printed), attempt_recovery=False) as pdf:
        if "/StructTreeRoot" in pdf.Root:  # empty pages have no tags
            _flatten(pdf.Root.StructTreeRoot, NameTree.new(pdf))
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def _flatten(tree: Object, names: NameTree) -> None:
    """Give the content of each bare `NonStruct` to the nearest tag above it that stays."""
    new_owners: dict[tuple[int, int], Object] = {}

    def content(tag: Object, owner: Object) -> Iterator[Object]:
        for kid in kids_of(tag):
            if isinstance(kid, int):  # the number of some text on the tag's page
                if "/Pg" not in owner:
                    owner.Pg = tag.Pg
                is_near = owner.Pg.objgen == tag.Pg.objgen
                yield kid if is_near else Dictionary(Type=Name.MCR, Pg=tag.Pg, MCID=kid)
            elif "/S" not in kid:  # text on another page, or a link
                kid.Pg = kid.get("/Pg", tag.get("/Pg"))
                yield kid
            elif kid.S == "/NonStruct" and kid.keys() <= BARE:
                new_owners[kid.objgen] = owner
                yield from content(kid, owner)
            else:
                if "/ID" in kid:
                    names[str(kid.ID)] = kid
                kid.P, kid.K = owner, Array(list(content(kid, kid)))
                yield kid

    tree.K.K, tree.IDTree = Array(list(content(tree.K, tree.K))), names.obj
    parents: Object = NumberTree(tree.ParentTree)
    for number, tags in list(parents.items()):
        if isinstance(tags, Array):
            parents[number] = Array([x and new_owners.get(x.objgen, x) for x in tags])
        else:
            parents[number] = new_owners.get(tags.objgen, tags)


def kids_of(tag: Object) -> list[Object]:
    kids = tag.get("/K", Array())
    return list(kids) if isinstance(kids, Array) else [kids]
