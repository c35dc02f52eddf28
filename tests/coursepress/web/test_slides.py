"""Decks, in a real browser. One course is built for all of these."""

import re
from io import BytesIO

import pytest
from lecturer import NARROW, WIDE, open_deck, steps
from playwright.sync_api import expect
from pypdf import PdfReader
from scratch import SETTINGS
from visitor import CAMERA, barriers, centre, drag

EXAMPLE = """
# %% deep
import plotly.graph_objects as go
go.Figure(go.Scatter3d(x=[0, 1], y=[0, 1], z=[0, 1]))
# %% slide
steps = [{"label": f"n{n}", "method": "restyle", "args": ["y", [[n]]]} for n in range(3)]
go.Figure(go.Bar(y=[0]), {"sliders": [{"steps": steps}]})
# %% gap
def double(x):
    ### BEGIN SOLUTION
    return x + x
    ### END SOLUTION
# %% tags=["check"]
assert double(go.Bar(x=[1]).x) == (1, 1)
# %% folded tags=["hide-input"]
print("pri" + "nted")
# %% script
from IPython.display import HTML
HTML('<b id="own"></b><script src="own.js"></script>')
"""
LESSON = """
# A lesson

## Views

Spoken, with $x^2$.

@example a#deep output
    Deep.

@example a#slide output

## Questions

!!! quiz "Pets"
    Which one barks? See @ref(a#deep).

    - [ ] A cat.

        It mews.

    - [x] A dog.

!!! exercise "Twice"
    @task a#gap

    ??? solution
        @example a#gap

@example a#folded

@example a#script output

<!-- no slide -->
@example a#deep
"""


def numbered(pattern, count, between="\n"):
    return between.join(pattern.replace("§", str(n)) for n in range(count))


# Each has far more than a slide holds. All that is written as w0x, w1x... must be seen, in order.
TOO_MUCH = {
    "code": f"```python\n{numbered('def w§x():\n    return 1\n', 30)}\n```",
    "line": f"```\n{numbered('w§x', 600, '')}\n```",
    "rows": f"| Head | B |\n|-|-|\n{numbered('| w§x | b |', 45)}\n\nTable: Caption",
    "columns": f"| Head {numbered('| w§x_column', 24, ' ')} |\n{'|-' * 25}|\n{'| a ' * 25}|",
    "list": numbered("1. w§x\n    - inner", 25),
    "item": "1. " + numbered("Word w§x is *here*, with $x$.", 150, " "),
    "chinese": numbered("这是一个很长的句子w§x。", 150, ""),
    "formula": f"$${numbered(r'\text{w§x}', 16, '+')}$$",
    "box": f'!!! theorem "Head"\n{numbered("    Step w§x.\n\n    $$\\frac12$$\n", 14)}',
    "pictures": numbered("![w§x](tall.svg){#p§}", 3, "\n\n"),
    "quiz": '!!! quiz "quiz"\n'
    + "    Ask.\n\n"
    + numbered(f"    - [x] w§x\n\n        {'Why. ' * 70}\n", 7),
}
FILES = {
    "mkdocs.yml": SETTINGS.replace("press]", "press: {slides: true}]")
    + "site_url: https://example.org/\nextra_css: [my look.css]",
    "docs/my look.css": ".own { color: red } .md-typeset table:not([class]) { font-size: 9px }",
    "examples/a.py": EXAMPLE,
    "examples/own.js": "document.getElementById('own').textContent = 'Loaded'",
    "docs/leçon 1.md": LESSON,
    "docs/without.md": "---\nslides: false\n---\n@example a#folded",
    "docs/full.md": f"---\nslides: only\n---\n## {'A long title ' * 14}\n\nText.\n\n"
    + "".join(
        f"## {name}\n\n{text}\n\n??? notes\n    Say {name}.\n\n" for name, text in TOO_MUCH.items()
    ),
    "docs/wide.md": "---\nslides: only\n---\n"
    + "".join(f"## A\n\n$${numbered('x_{§}', n, '+')}$$\n\n" for n in (27, 60))
    + '## B\n\n<b class="own">Red</b>',
    "docs/held.md": "---\nslides: only\nsolutions: false\n---\n"
    "<!-- no slide -->\n??? solution\n    Gone.\n\n## Next\n\nKept.",
    "docs/tall.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="3000"/>',
}
DECK = "slides/leçon 1/index.html"


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(FILES)
    course.call("mkdocs build --strict")
    return course


@pytest.fixture
def top(visitor, course):
    return visitor.serve(course.root / "site")


def place(page):
    return page.evaluate("Reveal.getIndices().h")


def test_lessons_and_written_decks_have_a_deck_and_a_link_to_it(course):
    decks = {x for x in course.site() if re.fullmatch(r"slides/.*html", x)}
    assert decks == {DECK, *(f"slides/{x}/index.html" for x in ("full", "held", "wide"))}
    assert course.page("leçon 1").select_one(".cp-slides")["href"] == "../slides/le%C3%A7on%201/"
    assert not course.page("without").select(".cp-slides")


def test_decks_are_neither_searched_nor_mapped_and_carry_their_licences(course):
    site = course.site()
    assert b"slides/" not in site["search/search_index.json"] + site["sitemap.xml"]
    licences = site["assets/coursepress/slides/licences.txt"]
    assert licences.count(b"Permission is hereby granted") == 3


def test_a_course_without_decks_has_none_of_their_files(new_course):
    course = new_course({"docs/a.md": "!!! exercise\n    Ask."})
    course.call("mkdocs build --strict")
    assert not [name for name in course.site() if "slides" in name]


def test_a_page_at_a_decks_address_is_a_fault(new_course):
    course = new_course({"docs/a.md": "---\nslides: true\n---\nA", "docs/slides/a.md": "B"})
    log = course.call("mkdocs build", status=1)
    assert "docs/slides/a.md:1: the slides of docs/a.md have this address" in log


def test_the_mark_of_a_withheld_answer_does_not_pass_to_the_next_block(course):
    assert b"<p>Kept.</p>" in course.site()["slides/held/index.html"]


def test_an_answer_is_the_step_after_its_question(visitor, top):
    page = open_deck(visitor, top + DECK)
    seen = [(x["slide"], " ".join(x["text"].split())) for x in steps(page)]
    (quiz, asked), (same, answered), (exercise, gap), (also, solved), (_, last) = seen[3:]
    assert (quiz, exercise) == (same, also)
    assert asked.endswith("Which one barks? See Figure 1. A cat. A dog.")
    assert answered.endswith("A cat. Wrong. It mews. A dog. Right.")
    assert gap.endswith("def double(x): # YOUR CODE HERE")
    assert solved.endswith("return x + x")
    assert last == "printed Loaded"
    assert barriers(page) == []


def test_a_reference_leads_to_its_slide(visitor, top):
    page = open_deck(visitor, f"{top}{DECK}#/questions")
    page.get_by_role("link", name="Figure 1").click()
    expect(page.locator(".present figcaption")).to_have_text("Figure 1. Deep.")


@pytest.mark.parametrize("screen", [WIDE, NARROW], ids=["16:9", "4:3"])
def test_what_is_too_much_for_a_slide_is_split_and_nothing_is_lost(visitor, top, screen):
    seen = steps(open_deck(visitor, top + "slides/full/", viewport=screen))
    assert [(x["title"], x["faults"]) for x in seen if x["faults"]] == []
    for name, source in TOO_MUCH.items():
        own = [x for x in seen if x["title"] == name]
        found = re.findall(r"w\d+x", "".join(x["text"].strip() for x in own))
        assert list(dict.fromkeys(found)) == re.findall(r"w\d+x", source), name
        assert f"Say {name}." in own[-1]["notes"]
        if "Head" in source:
            assert all("Head" in x["text"] for x in own), name


def test_what_cannot_be_split_shrinks_a_little_or_else_scrolls(visitor, top):
    page = open_deck(visitor, top + "slides/wide/")
    _, wide, wider, _ = (x["faults"] for x in steps(page))
    assert 15.5 < float(re.fullmatch("text of (.*) px", *wide)[1]) < 21
    assert {x.split()[0] for x in wider} == {"overflows:"}
    page.keyboard.press("ArrowLeft")
    page.locator(".present .cp-scrolls").click()
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.querySelector('.cp-scrolls').scrollLeft > 0")
    assert place(page) == 2
    page.emulate_media(media="print")
    assert page.locator("mn", has_text="59").bounding_box()["x"] < WIDE["width"]


def test_a_deck_takes_the_course_s_own_styles(visitor, top):
    page = open_deck(visitor, top + "slides/wide/")
    expect(page.locator(".own")).to_have_css("color", "rgb(255, 0, 0)")


def test_a_list_that_is_split_goes_on_counting(visitor, top):
    page = open_deck(visitor, top + "slides/full/")
    numbers = """() => [...document.querySelectorAll('ol:has(ul) > li:not(.cp-rest)')].map(
        x => x.parentNode.start + [...x.parentNode.children].indexOf(x))"""
    assert page.evaluate(numbers) == list(range(1, 26))


def test_a_figure_has_the_arrow_keys_only_from_a_click_until_the_deck_moves_on(visitor, top):
    page = open_deck(visitor, top + DECK)
    page.keyboard.press("ArrowRight")
    figure = page.locator(".present .cp-plotly")
    drag(page, *centre(figure), 60)
    expect(figure).to_contain_class("cp-live")
    assert figure.locator(".cp-view").bounding_box() == pytest.approx(
        figure.locator("img").bounding_box(), abs=2
    )
    page.wait_for_function(f"{CAMERA}.eye.y < {CAMERA}.eye.x")
    before = page.evaluate(f"{CAMERA}.eye.x")
    page.keyboard.press("ArrowRight")
    page.wait_for_function(f"{CAMERA}.eye.x != {before}")
    assert place(page) == 1
    page.keyboard.press("PageDown")
    figure.get_by_role("slider").press("ArrowRight")
    expect(figure.locator(".cp-slider b")).to_have_text("n1")
    assert place(page) == 2
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    assert (place(page), page.evaluate("Reveal.isOverview()")) == (3, False)


def test_from_a_disk_the_speakers_view_has_the_notes_and_follows(visitor, course):
    page = open_deck(visitor, (course.root / "site" / DECK).as_uri())
    with page.expect_popup() as opening:
        page.get_by_role("button", name="Speaker's view").click()
    view = opening.value
    expect(view.locator("link")).to_be_attached()
    page.keyboard.press("ArrowRight")
    expect(view.locator(".speaker-controls-notes")).to_contain_text("Spoken, with")
    expect(view.frame_locator("#current-slide iframe").locator(".present h2")).to_have_text("Views")


@pytest.mark.parametrize("query", ["", "?print-pdf"])
def test_the_browser_prints_one_slide_to_a_page_with_stills_and_answers(visitor, top, query):
    page = open_deck(visitor, top + DECK + query)
    page.wait_for_function("query => !query || document.querySelector('.pdf-page')", arg=query)
    pages = PdfReader(BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert [len(x.images) for x in pages] == [0, 1, 1, 0, 0, 0]
    assert "It mews" in pages[3].extract_text()
    assert "Spoken" not in "".join(x.extract_text() for x in pages)
