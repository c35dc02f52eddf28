"""Bind PDFs that Chromium printed into one, with page numbers, links, an outline and tags."""

import io
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import pikepdf
from pikepdf import Array, Dictionary, Name, NameTree, NumberTree, Pdf

from coursepress.render.paper import subsets
from coursepress.render.paper.article import ANCHOR, NOWHERE
from coursepress.render.paper.tags import NAME, Object, kids_of


@dataclass(frozen=True)
class Part:
    """A chapter, or the cover and contents, which have no `url`."""

    pdf: bytes
    top: str  # the address of the site in its links
    url: str | None = None


def count_pages(pdf: bytes) -> int:
    with Pdf.open(io.BytesIO(pdf)) as opened:
        return len(opened.pages)


def bind(parts: Sequence[Part], numbers: bytes, info: Mapping[str, str]) -> bytes:
    """`numbers` has enough pages, with nothing on them but their numbers."""
    book = _Book()
    for part in parts:
        book.add(part)
    book.lead_links_inwards()
    book.number_pages(numbers, has_cover=parts[0].url is None)
    _share_fonts_and_images(book.pdf)
    book.pdf.docinfo.update({f"/{key}": value for key, value in info.items() if value})
    packed = pikepdf.ObjectStreamMode.generate  # the tags are half of the file, until compressed
    book.pdf.save(file := io.BytesIO(), deterministic_id=True, object_stream_mode=packed)
    return file.getvalue()


class _Book:
    """The parts that have been added so far."""

    def __init__(self) -> None:
        self.pdf = pdf = Pdf.new()
        self._sources: list[Pdf] = []  # their streams are read only when the book is saved
        self._anchors: dict[str, str] = {}  # of each chapter, by its URL
        self._pages: list[tuple[Part, Object]] = []
        self._parents, self._ids = NumberTree.new(pdf), NameTree.new(pdf)
        self._tags: Object = pdf.make_indirect(Dictionary(S=Name.Document, K=[]))
        self._root: Object = pdf.Root
        tree = Dictionary(Type=Name.StructTreeRoot, K=self._tags, ParentTreeNextKey=0)
        tree.ParentTree, tree.IDTree = self._parents.obj, self._ids.obj
        self._tags.P = self._root.StructTreeRoot = pdf.make_indirect(tree)
        self._root.Outlines = pdf.make_indirect(Dictionary(Type=Name.Outlines, Count=0))
        self._root.Dests = pdf.make_indirect(Dictionary())
        self._root.MarkInfo = Dictionary(Marked=True)
        self._root.ViewerPreferences = Dictionary(DisplayDocTitle=True)

    def add(self, part: Part) -> None:
        # The names of tags must not repeat.
        source = self._open(NAME.sub(rb"(%04d\1)" % len(self._sources), part.pdf))
        anchor = f"c{len(self._anchors) + 1}"
        if part.url is not None:
            self._anchors[unquote(part.url)] = anchor
        pages = []
        for page in source.pages:
            self.pdf.pages.append(page)
            pages.append(self.pdf.pages[-1].obj)
        self._pages += [(part, page) for page in pages]
        root: Object = self.pdf.copy_foreign(source.Root)
        self._root.Lang = root.Lang

        def renamed(name: object) -> str:
            return f"/{anchor}{unquote(str(name)).removeprefix(f'/{ANCHOR}')}"

        for name, place in root.get("/Dests", {}).items():
            self._root.Dests[renamed(name)] = place
        links = [link for page in pages for link in page.get("/Annots", [])]
        for link in links:
            if "/Dest" in link:
                link.Dest = Name(renamed(link.Dest))
        self._add_tags(root.StructTreeRoot, [*links, *_with_forms(pages)])
        if "/Outlines" in root:
            self._add_outline(root.Outlines)

    def _open(self, pdf: bytes) -> Pdf:
        self._sources.append(Pdf.open(io.BytesIO(pdf)))
        return self._sources[-1]

    def _add_tags(self, tree: Object, tagged: list[Object]) -> None:
        """Pages and links (`tagged`) find their tags by numbers, which go on from the last part."""
        tree.K.S, tree.K.P = Name.Part, self._tags
        self._tags.K.append(tree.K)
        first = self._root.StructTreeRoot.ParentTreeNextKey
        for number, parents in NumberTree(tree.ParentTree).items():
            self._parents[first + number] = parents
            self._root.StructTreeRoot.ParentTreeNextKey = first + number + 1
        for holder, key in itertools.product(tagged, ["/StructParent", "/StructParents"]):
            if key in holder:
                holder[key] += first
        self._ids.update(NameTree(tree.IDTree))

    def _add_outline(self, own: Object) -> None:
        outline, entry = self._root.Outlines, own.First
        if "/Last" in outline:
            outline.Last.Next, entry.Prev = entry, outline.Last
        else:
            outline.First = entry
        outline.Last, outline.Count = own.Last, outline.Count + own.Count
        while entry is not None:
            entry.Parent, entry = outline, entry.get("/Next")

    def lead_links_inwards(self) -> None:
        """A link to another page of the site stays in the book if the book has its target."""
        for part, page in self._pages:
            if "/Annots" in page:
                page.Annots = Array([link for link in page.Annots if self._redirect(link, part)])

    def _redirect(self, link: Object, part: Part) -> bool:
        """Point a link at its place in the book, if it has one. False if it leads nowhere."""
        address, top = unquote(str(link.A.URI)) if "/A" in link else "", unquote(part.top)
        if not address.lower().startswith(top.lower()):
            return True
        url, _, fragment = address[len(top) :].partition("#")
        name = "/" + "-".join(filter(None, [self._anchors.get(url, "?"), fragment]))
        # A chapter gives its own address to send the reader to the site.
        is_own = part.top != NOWHERE and part.url is not None and url == unquote(part.url)
        if name in self._root.Dests and not is_own:
            del link.A
            link.Dest = Name(name)
        elif part.top == NOWHERE:
            if "/StructParent" in link:
                tag: Object = self._parents[link.StructParent]
                others = [x for x in kids_of(tag) if isinstance(x, int) or "/Obj" not in x]
                tag.S, tag.K = Name.Span, Array(others)
            return False
        return True

    def number_pages(self, numbers: bytes, has_cover: bool) -> None:
        pairs = zip(self.pdf.pages, self._open(numbers).pages, strict=False)
        for page, number in itertools.islice(pairs, has_cover, None):
            form = self.pdf.copy_foreign(number.as_form_xobject())
            page.add_resource(form, Name.XObject, Name.PageNumber)
            page.contents_add(b"q\n", prepend=True)
            page.contents_add(b"\nQ /Artifact BMC /PageNumber Do EMC\n")


def _with_forms(holders: list[Object], seen: set[object] | None = None) -> Iterator[Object]:
    """Some pages, and the groups of drawings in them, each once."""
    seen = set() if seen is None else seen
    for holder in holders:
        if "/Resources" in holder and holder.objgen not in seen:
            seen.add(holder.objgen)
            yield holder
            yield from _with_forms([x for _, x in _resources(holder, "/XObject")], seen)


def _resources(holder: Object, kind: str) -> list[tuple[str, Object]]:
    return sorted(holder.Resources.get(kind, {}).items(), key=lambda entry: entry[0])


def _share_fonts_and_images(pdf: Pdf) -> None:
    """Each part came with its own copy of the logo, and its own subset of each font."""
    images: dict[tuple[object, ...], Object] = {}
    fonts: defaultdict[str, dict[object, Object]] = defaultdict(dict)
    for holder in _with_forms([page.obj for page in pdf.pages]):
        for name, image in _resources(holder, "/XObject"):
            if image.Subtype == Name.Image:
                layers = [image, *([image.SMask] if "/SMask" in image else [])]
                content = (image.Width, *(layer.read_raw_bytes() for layer in layers))
                holder.Resources.XObject[name] = images.setdefault(content, image)
        for _, font in _resources(holder, "/Font"):
            for face in [x.FontDescriptor for x in font.get("/DescendantFonts", [])]:
                if "/FontFile2" in face:
                    fonts[str(face.FontName).partition("+")[2]][face.objgen] = face
    for faces in [[*x.values()] for x in fonts.values() if len(x) > 1]:
        if joined := subsets.join([face.FontFile2.read_bytes() for face in faces]):
            stream = pdf.make_stream(joined, Length1=len(joined))
            for face in faces:
                face.FontFile2 = stream
