"""Courses in other languages, and what a handout shows besides its lesson."""

import io
import shutil

import pytest
from PIL import Image
from pypdf import PdfReader
from scratch import Scratch

from coursepress.render.assets import TEXT_FONTS

ADDRESS = "https://example.org/kurs/"
SETTINGS = f"""
site_name: Kurs
site_url: {ADDRESS}
site_author: Ada Müller
copyright: '&copy; 2027 <a href="https://example.org">Uni</a><br>"Frei"'
theme: {{name: material, language: de, logo: "bilder/lö go.png"}}
plugins: [coursepress]
"""
LESSON = """
# Lektion

Siehe @ref(satz) und @ref(innen).

!!! theorem "Novikoff" {#satz}
    Es endet.

??? proof
    Klar.

| Spalte |
|---|
| Zelle |

Table: Karten

!!! exercise
    Frage.

    ??? note "Lösung zu Aufgabe 1"
        Walross.

        !!! lemma {#innen}
            Hilft.
"""


def picture(colour):
    Image.new("RGB", (40, 20), colour).save(file := io.BytesIO(), "png")
    return file.getvalue()


@pytest.fixture(scope="module")
def course(new_course):
    files = {
        "mkdocs.yml": SETTINGS,
        "docs/bilder/lö go.png": picture("red"),
        "docs/a.md": LESSON,
        "docs/b.md": "---\nhandout: true\n---\n# Anhang\n\nNach @ref(satz) und @ref(innen).",
        "words/de.yml": "Exercise: Übung",
    }
    course = new_course(files)
    course.call("coursepress build --strict")
    return course


@pytest.fixture
def copy(course, tmp_path):
    return Scratch(shutil.copytree(course.root, tmp_path / "copy"))


def read(course, name):
    return PdfReader(course.root / f"site/handouts/{name}.pdf")


def words(*pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def links(page):
    notes = [note.get_object() for note in page.get("/Annots", [])]
    return {note["/A"]["/URI"] if "/A" in note else note["/Dest"] for note in notes}


def test_the_site_and_the_pdfs_have_the_words_of_the_language(course):
    assert "Übung 1" in course.page("a").text
    assert "Schließen" in course.page("a").select_one("#cp-words").text
    book = read(course, "course-solutions")
    assert (book.metadata.title, book.root_object["/Lang"]) == ("Kurs (mit Lösungen)", "de")
    assert book.outline[0].title == "Inhalt"


def test_an_answer_titled_in_the_language_is_not_in_the_students_pdfs(course):
    for name in ["a", "course"]:
        assert "Walross" not in words(*read(course, name).pages)
        assert "Walross" in words(*read(course, f"{name}-solutions").pages)


def test_theorems_proofs_and_tables_are_set_as_in_a_book(course):
    (page,) = read(course, "a").pages
    lines = [" ".join(x.split()) for x in page.extract_text(extraction_mode="layout").split("\n")]
    text = "|".join(filter(None, lines)).replace(" ", "")
    assert "|Satz1(Novikoff).Esendet.|Beweis.Klar.□|Tabelle1.Karten|Spalte|" in text


def test_only_a_chapter_with_solutions_says_so_in_its_running_head(course):
    *_, lesson, appendix = read(course, "course-solutions").pages
    assert "Lektion (mit Lösungen)" in words(lesson)
    assert "Lösungen" not in words(appendix)


def test_a_reference_is_a_link_only_to_what_a_reader_can_reach(course):
    assert links(read(course, "a").pages[0]) == {f"{ADDRESS}a/", "/c1-satz"}
    assert "/c1-innen" in links(read(course, "a-solutions").pages[0])
    outside = {f"{ADDRESS}b/", f"{ADDRESS}a/#innen"}
    assert links(read(course, "b").pages[0]) == outside | {f"{ADDRESS}a/#satz"}
    book = read(course, "course")
    assert links(book.pages[3]) == outside | {"/c1-satz"}
    assert book.get_destination_page_number(book.named_destinations["/c1-satz"]) == 2


def test_handouts_and_the_cover_carry_the_logo_the_author_and_the_copyright(course):
    for page in [read(course, "a").pages[0], read(course, "course").pages[0]]:
        assert words(page).count("Ada Müller") == words(page).count('© 2027 Uni "Frei"') == 1
        assert [x.image.getpixel((0, 0)) for x in page.images] == [(255, 0, 0)]


def test_a_new_logo_is_printed(copy):
    copy.write({"docs/bilder/lö go.png": picture("blue")})
    assert "5 printed" in copy.call("coursepress build")
    assert read(copy, "b").pages[0].images[0].image.getpixel((0, 0)) == (0, 0, 255)


def test_a_right_to_left_course_is_mirrored_but_for_its_code(new_course):
    settings = SETTINGS.replace("language: de", "language: he")
    lesson = "---\nhandout: true\n---\n# Title\n\nProse\n\n```\nlisting\n```"
    course = new_course({"mkdocs.yml": settings, "docs/index.md": lesson})
    course.call("coursepress build --strict")
    text = read(course, "index").pages[0].extract_text(extraction_mode="layout")
    head, _, prose, _, listing, foot = filter(str.strip, text.split("\n"))
    assert head.index("Title") < head.index("Kurs")
    assert foot.index("2027") < foot.index("Ada")
    assert prose.index("Prose") > listing.index("listing") + 50


def test_a_character_that_no_font_has_is_a_warning_in_every_build(new_course, tmp_path):
    fonts = tmp_path / "fonts.conf"  # only those that come with Matplotlib, which lack Chinese
    fonts.write_text(
        f"<fontconfig><dir>{TEXT_FONTS}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    course = new_course({"docs/index.md": "---\nhandout: true\n---\n# Home é ∑\n\n龘"})
    for command, status in [("coursepress build --strict", 1), ("coursepress build", 0)]:
        log = course.call(command, status, env={"FONTCONFIG_FILE": str(fonts)})
        assert bool(course.site()) == (status == 0)
        assert "docs/index.md:6: the PDFs show empty boxes" in log
        assert "has 龘 (U+9F98)" in log
