"""Quizzes and the table of progress, in a built site."""

import json

import pytest
from playwright.sync_api import expect
from scratch import SETTINGS
from visitor import PHONE, barriers, scrolls_sideways

ONE = """
!!! quiz "Lines"
    Which of these can a line *not* compute?

    - [ ] AND

        The line $x_1 + x_2 = 1.5$ does it: a **halfplane** suffices.

        <div>Nested</div>

        Draw it, zebra.

    - [x] XOR, or $x_1 \\oplus x_2$

        Its hulls cross.
    - [ ] OR
"""
SEVERAL = """
!!! quiz
    Which are even?
    - [x] Two
    - [ ] Three
    - [X] Four

    ??? hint
        Halve them.
"""
FIRST_ID = "quiz:dc658df21158"  # as released: readers' results are saved under it


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(
        {
            "mkdocs.yml": SETTINGS.replace("material", "material, palette: {scheme: default}")
            + "markdown_extensions: [pymdownx.tasklist]\n",
            "docs/lesson.md": f"# Lines & planes\n{ONE}{SEVERAL}\nTo do:\n\n- [x] Read\n",
            "docs/held.md": f"---\nsolutions: false\n---\n# Held\n{ONE.replace('hulls', 'SECRET')}",
            "docs/twice.md": f"# Twice\n{SEVERAL}{SEVERAL}",
        }
    )
    course.call("mkdocs build --strict")
    return course


@pytest.fixture
def address(visitor, course):
    return visitor.serve(course.root / "site")


def answer(quiz, *choices):
    for choice in choices:
        quiz.locator("label", has_text=choice).click()
    quiz.get_by_role("button", name="Check").click()
    return quiz.get_attribute("data-state"), quiz.get_by_role("status").inner_text()


def test_a_check_shows_the_reason_for_what_was_chosen_and_outlives_a_reload(visitor, address):
    page = visitor.open(address + "lesson/")
    quiz = page.locator(".cp-quiz").first
    assert quiz.get_by_role("radio").count() == 3
    assert answer(quiz) == (None, "Choose an answer first.")
    assert "zebra" not in quiz.inner_text()
    assert answer(quiz, "AND") == ("failed", "Not yet. Try again.")
    assert "zebra" in quiz.inner_text()
    assert "hulls" not in quiz.inner_text()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowDown")
    assert quiz.get_attribute("data-state") is None
    assert "hulls" not in quiz.inner_text()
    page.keyboard.press("Enter")
    page.reload()
    expect(quiz).to_have_attribute("data-state", "passed")
    assert quiz.get_by_role("radio", name="XOR").is_checked()
    assert "Right.\n\nIts hulls cross." in quiz.inner_text()


def test_several_right_choices_must_all_be_ticked(visitor, address):
    page = visitor.open(address + "lesson/", **PHONE)
    quiz = page.locator(".cp-quiz").last
    assert quiz.get_by_role("checkbox").count() == 3
    assert answer(quiz, "Two") == ("failed", "Not yet: more choices are right.")
    assert answer(quiz, "Three", "Four") == ("failed", "Not yet. Try again.")
    assert answer(quiz, "Three") == ("passed", "That is right.")
    answer(page.locator(".cp-quiz").first, "AND")
    assert not scrolls_sideways(page)
    assert barriers(page, ".cp-quiz") == []
    page.evaluate("document.body.dataset.mdColorScheme = 'slate'")
    page.wait_for_function("document.getAnimations().length === 0")
    assert barriers(page, ".cp-quiz > form") == []


def test_the_home_page_follows_another_tab_and_clears_progress(visitor, address):
    home = visitor.open(address)
    rows = home.locator(".cp-progress tbody tr")
    assert rows.all_inner_texts() == ["Lines & planes\t0 of 2", "Twice\t0 of 2"]
    lesson = home.context.new_page()
    lesson.goto(rows.last.get_by_role("link").evaluate("link => link.href"))
    answer(lesson.locator(".cp-quiz").last, "Two", "Four")
    expect(rows.locator("td")).to_have_text(["0 of 2", "1 of 2"])
    assert barriers(home, ".cp-progress") == []
    for choice, left in [("dismiss", "1 of 2"), ("accept", "0 of 2")]:
        home.once("dialog", lambda dialog, choice=choice: getattr(dialog, choice)())
        home.get_by_role("button", name="Clear my progress").click()
        expect(rows.last).to_contain_text(left)
    expect(lesson.locator(".cp-quiz[data-state]")).to_have_count(0)


def test_a_choice_that_is_only_a_formula_has_a_name(new_course):
    course = new_course(
        {"docs/index.md": "!!! quiz\n    Which?\n\n    - [x] $x_1$\n    - [ ] None"}
    )
    course.call("mkdocs build --strict")
    assert [x.get("aria-label") for x in course.page().select("input")] == ["x₁", None]


def test_a_held_quiz_shows_its_choices_and_nothing_of_its_key(course):
    quiz = course.page("held").select_one(".cp-quiz")
    choices = [str(x).replace(str(x.span), "") for x in quiz.select(".cp-choice")]
    assert choices == [choices[0]] * 3
    assert not quiz.button
    assert "The answers will be published later." in quiz.text
    assert [name for name, data in course.site().items() if b"SECRET" in data] == []


def test_search_finds_questions_and_choices_but_no_reason(course):
    index = json.dumps(json.loads(course.site()["search/search_index.json"])["docs"])
    assert [x for x in ("compute", "XOR", "Three") if x not in index] == []
    assert [
        x for x in ("halfplane", "Nested", "zebra", "hulls", "Right", "Wrong") if x in index
    ] == []


def test_a_result_stays_with_its_quiz_when_the_page_is_edited(course, new_course):
    def ids(course):
        return [quiz["data-id"] for quiz in course.page("lesson").select(".cp-quiz")]

    other_key = SEVERAL.replace("[X]", "[ ]")
    other_reason = ONE.replace("Its hulls cross.", "Try it.")
    edited = new_course({"docs/lesson.md": f"# New\n{other_key}{SEVERAL}{other_reason}"})
    edited.call("mkdocs build --strict")
    new, several, one = ids(edited)
    assert [one, several] == ids(course)
    assert new not in ids(course)
    assert one == FIRST_ID


def test_a_quiz_that_markdown_takes_for_prose_is_a_fault(new_course):
    text = "# Home\n\n- An item\n    !!! quiz\n        Which?\n\n        - [x] This\n"
    files = {"docs/index.md": text, "docs/capital.md": text.replace("quiz", "Quiz")}
    log = new_course(files).call("mkdocs build", status=1)
    assert "docs/capital.md:4: Markdown does not see this quiz" in log
    assert "docs/index.md:4: Markdown does not see this quiz" in log


def test_a_quiz_that_cites_keeps_the_id_under_which_results_are_saved(new_course):
    course = new_course(
        {
            "mkdocs.yml": SETTINGS.replace("coursepress", "coursepress: {bibliography: a.bib}"),
            "a.bib": "@book{a, author={Ash, A.}, title={A}, year=1990}\n@book{b, title={B}}",
            "docs/index.md": "!!! quiz\n    Is it so [@a, p. 3; @b]?\n\n"
            "    - [x] Yes\n    - [ ] No",
        }
    )
    course.call("mkdocs build --strict")
    assert course.page().select_one(".cp-quiz")["data-id"] == "quiz:ac0e061ef1fd"
