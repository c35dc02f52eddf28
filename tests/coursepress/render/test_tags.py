import io

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name

from coursepress.render.paper.tags import kids_of, tidied


def printed(names=(7, 195)):
    """A paragraph that runs over two pages, tagged as Chromium does it."""
    pdf = pikepdf.new()
    first, second = (pdf.add_blank_page().obj for _ in range(2))

    def tag(kind, kids, **more):
        made = pdf.make_indirect(Dictionary(Type=Name.StructElem, S=Name(f"/{kind}"), **more))
        made.K = Array(kids)
        for kid in kids:
            if not isinstance(kid, int):
                kid.P = made
        return made

    runs = [tag("NonStruct", [0], Pg=first), tag("NonStruct", [0], Pg=second)]
    french = tag("NonStruct", [1], Pg=second, Lang="fr")
    paragraph = tag("P", [tag("NonStruct", runs), french])
    cells = [tag("TH", [], ID=f"node{number:08}") for number in names]
    parents = pikepdf.NumberTree.new(pdf)
    parents[0], parents[1] = Array(runs[:1]), Array([runs[1], french])
    top = tag("Document", [paragraph, *cells])
    pdf.Root.StructTreeRoot = Dictionary(K=top, ParentTree=parents.obj)
    pdf.save(file := io.BytesIO())
    return file.getvalue()


def test_text_keeps_its_page_and_order_and_goes_to_the_tag_that_means_something():
    with pikepdf.open(io.BytesIO(tidied(printed()))) as pdf:
        tree, (first, second) = pdf.Root.StructTreeRoot, [x.obj.objgen for x in pdf.pages]
        paragraph = tree.K.K[0]
        near, far, french = kids_of(paragraph)
        assert (paragraph.Pg.objgen, near, far.Pg.objgen, far.MCID) == (first, 0, second, 0)
        assert (french.Lang, french.P.objgen) == ("fr", paragraph.objgen)
        parents = [[x.S for x in tags] for tags in pikepdf.NumberTree(tree.ParentTree).values()]
        assert parents == [["/P"], ["/P", "/NonStruct"]]
    assert tidied(printed()).count(b"/NonStruct") == 1


def test_the_numbers_that_the_browser_gives_to_tags_leave_no_trace():
    for names in [(195, 7), (5, 194)]:
        with pikepdf.open(io.BytesIO(tidied(printed(names)))) as pdf:
            tree = pdf.Root.StructTreeRoot
            cells = {str(x.ID): x.objgen for x in list(tree.K.K)[1:]}
            assert list(cells) == ["node00000000", "node00000001"]
            assert {name: x.objgen for name, x in pikepdf.NameTree(tree.IDTree).items()} == cells


def test_a_file_that_ends_early_is_refused():
    with pytest.raises(pikepdf.PdfError):
        tidied(printed()[:-200])
