import io
import shutil
import subprocess
from functools import partial

import pytest
from PIL import Image
from pypdf import PdfReader
from scratch import Scratch

ADDRESS = "https://example.org/trial/"
SETTINGS = f"""
site_name: Trial
site_url: {ADDRESS}
theme: {{name: material, palette: {{scheme: slate}}}}
plugins: [search, coursepress]
markdown_extensions: [pymdownx.tabbed: {{alternate_style: true}}]
nav: [index.md, week/second.md, first.md, unprinted.md]
"""
COLUMNS = [f"column{n}" for n in range(24)]
FILES = {
    "mkdocs.yml": SETTINGS,
    "examples/a.py": """
        # %% flat
        import matplotlib.pyplot as plt
        plt.plot([1, 2]);
        # %% deep
        import plotly.graph_objects as go
        steps = [{"label": x, "args": ["colorscale", [[[0, x], [1, x]]]]} for x in ("blue", "red")]
        saddle = go.Surface(z=[[0, 1], [1, 0]], showscale=False)
        go.Figure(saddle, {"sliders": [{"steps": steps, "active": 1}]})
        # %% wide
        print("<b>$x$</b> " + "wide " * 80 + "tail")
        # %% answer
        print("forty" + "two")
        # %% gap
        ### BEGIN SOLUTION
        one = 1
        ### END SOLUTION
        two = 2 * one
        # %% tags=["check"]
        assert two == 2
    """,
    "docs/first.md": f"""
        # First

        See [the second](week/second.md) and [home](index.md). Here $\\alpha^2$ is maths.

        @example a#flat output
            A line.

        @example a#deep output
            A saddle.

        @example a#wide output

        |{"|".join(COLUMNS)}|
        |{"-|" * len(COLUMNS)}
        |{"1|" * len(COLUMNS)}

        === "Front"
            Seen tab.
        === "Back"
            Unseen tab.

        ??? note
            Folded note.

        !!! exercise "Ask"
            @task a#gap

            ??? solution
                Secret words.

                @example a#answer output
    """,
    "docs/unprinted.md": "---\nhandout: false\n---\n!!! exercise\n    Not on paper.",
    "docs/week/second.md": "# Second\n\n!!! exercise\n    Think.\n\n" + "Filler.\n\n" * 60,
}


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(FILES)
    course.call("coursepress build --strict")
    return course


@pytest.fixture
def copy(course, tmp_path):
    return Scratch(shutil.copytree(course.root, tmp_path / "copy"))


def read(course, name):
    return PdfReader(course.root / f"site/handouts/{name}.pdf")


def words(pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def links(pdf):
    notes = [note.get_object() for page in pdf.pages for note in page.get("/Annots", [])]
    return {note["/A"]["/URI"] if "/A" in note else note["/Dest"] for note in notes}


def test_each_lesson_has_its_handouts_and_a_page_lists_them_all(course):
    names = ["course", "course-solutions", "first", "first-solutions", "week/second"]
    paths = {f"handouts/{name}.pdf" for name in names}
    assert {name for name in course.site() if name.endswith(".pdf")} == paths
    assert {link["href"][3:] for link in course.page("handouts").select("a")} == paths
    assert course.page("week/second").a["href"] == "../../handouts/week/second.pdf"


@pytest.mark.parametrize("name", ["first", "course"])
def test_nothing_is_lost_and_solutions_are_apart(course, name):
    text, solved = (words(read(course, name + end).pages) for end in ("", "-solutions"))
    for part in ["Figure 1. A line", "Figure 2. A saddle", "<b>$x$</b>", "tail", "𝛼", *COLUMNS]:
        assert part in text
    assert all(
        part in text for part in ["A saddle. (Step red)", "Seen tab", "Unseen tab", "Folded note"]
    )
    assert all(part in solved and part not in text for part in ["Secret words", "fortytwo"])


def test_only_the_students_handout_has_room_to_write(course):
    def blank_lines(name):
        text = "".join(x.extract_text(extraction_mode="layout") for x in read(course, name).pages)
        return text.partition("YOUR CODE HERE")[2].partition("two")[0].count("\n") - 1

    assert blank_lines("first-solutions") == 0
    assert blank_lines("first") >= 3


def test_the_still_is_drawn_and_sharp_and_the_line_stays_vector(course):
    (image,) = [image for page in read(course, "first").pages for image in page.images]
    still = Image.open(io.BytesIO(image.data)).convert("RGB")
    red = sum(n for n, (r, g, _) in still.getcolors(2**24) if r > 150 and g < 100)
    assert still.size == (1280, 960)
    assert red > 0.1 * 1280 * 960


def test_links_lead_to_the_site_or_stay_inside_the_book(course):
    live = {ADDRESS, f"{ADDRESS}first/", f"{ADDRESS}first/#figure-2", f"{ADDRESS}week/second/"}
    assert links(read(course, "first")) == live
    assert links(read(course, "course")) == live | {"/c1", "/c2"}


def test_the_book_follows_the_navigation_and_its_contents_are_right(course):
    book = read(course, "course")
    starts = {x.title: book.get_destination_page_number(x) + 1 for x in book.outline}
    assert list(starts) == ["Contents", "Second", "First"]
    assert f"Second {starts['Second']} First {starts['First']}" in words(book.pages[1:2])
    for number, page in enumerate(book.pages[1:], 2):
        assert page.extract_text(extraction_mode="layout").split()[-1] == str(number)


def test_a_pdf_is_tagged_titled_and_a4(course):
    pdf = read(course, "first")
    assert "/StructTreeRoot" in pdf.root_object
    assert (pdf.metadata.title, pdf.root_object["/Lang"]) == ("First", "en")
    assert round(pdf.pages[0].mediabox.height) == 842


def test_letter_paper(copy):
    copy.write({"mkdocs.yml": SETTINGS.replace("coursepress]", "coursepress: {paper: letter}]")})
    copy.call("coursepress build")
    assert round(read(copy, "first").pages[0].mediabox.height) == 792


def test_a_build_from_nothing_gives_the_same_bytes(course, copy):
    shutil.rmtree(copy.root / ".cache")
    copy.call("coursepress build")
    assert copy.site() == course.site()


def test_only_what_changed_is_printed_again(copy):
    copy.write({"docs/first.md": FILES["docs/first.md"].replace("Secret", "Hidden")})
    assert "Handouts: 2 printed, 3 reused" in copy.call("coursepress build")
    assert "Hidden words" in words(read(copy, "course-solutions").pages)


def test_with_everything_stored_no_browser_is_needed(course, copy):
    copy.call("coursepress build", env={"COURSEPRESS_BROWSER": "/no/such/browser"})
    assert copy.site() == course.site()


def test_gh_deploy_publishes_the_handouts_also_one_that_is_asked_for(copy, tmp_path):
    notes = "Asked.[^a] <b class='solution'>Told.[^b]</b> Again.[^c]\n\n[^a]: A\n[^b]: B\n[^c]: C"
    copy.write({"docs/index.md": f"---\nhandout: true\n---\n# Home\n{notes}"})
    who = {
        f"GIT_{x}_{y}": "a@example.org" for x in ("AUTHOR", "COMMITTER") for y in ("NAME", "EMAIL")
    }
    git = partial(subprocess.check_output, cwd=copy.root, text=True)
    git(["git", "init", "-q", "--bare", tmp_path / "remote"])
    git(["git", "init", "-q"])
    git(["git", "remote", "add", "origin", tmp_path / "remote"])
    copy.call("mkdocs gh-deploy", env=who)
    assert "index.pdf" in git(["git", "ls-tree", "origin/gh-pages", "handouts/"])
    assert "Asked.1 Again.3 1. A 3. C" in words(read(copy, "index").pages)


def test_a_page_cannot_take_the_name_of_the_book(copy):
    copy.write({"docs/course.md": "!!! exercise\n    Think."})
    assert "docs/course.md:1: its handout would be" in copy.call("coursepress build", status=1)
