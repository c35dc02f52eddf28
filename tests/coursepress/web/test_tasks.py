"""Tasks in a real browser, under a prefix and with other hosts blocked."""

import base64
import json
import re
import time

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from scratch import PROJECT, eventually
from student import check, solution
from visitor import CAMERA, PHONE, Visitor, barriers, centre, drag, scrolls_sideways

MANUAL = (PROJECT / "docs/contributing/practice.md").read_text("utf-8")
SUMS = """
# %%
import numpy as np
labels = np.array([0, 1, 1])
def helper(): return 1
# %% count
# </textarea> & more
def count(labels):
    ### BEGIN SOLUTION
    return np.bincount(labels)
    ### END SOLUTION
# %% tags=["check"]
assert list(count(labels)) == [1, 2], "Count <b>each</b> label."
# %% word
### BEGIN SOLUTION
word = "ANSWER".lower()
### END SOLUTION
# %% tags=["check"]
assert len(word) == 6
# %% twice
### BEGIN SOLUTION
twice = 2 * word
### END SOLUTION
# %% tags=["check"]
assert len(twice) == 12
# %% helped
### BEGIN SOLUTION
one = helper()
### END SOLUTION
# %% tags=["check"]
assert one == 1
"""
TASKS = "".join(f"\n@task sums#{name}\n" for name in ("count", "word", "twice", "helped"))
COUNT, HEIGHT = '[data-id="sums#count"]', '[data-id="rings#height"]'


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(
        {
            "examples/sums.py": SUMS,
            "examples/rings.py": re.search(r"(?s)```python\n(.*?)```", MANUAL)[1],
            "docs/lesson.md": f"---\nsolutions: false\n---\n# Sums\n\n@task rings#height\n{TASKS}",
        }
    )
    course.log = course.call("coursepress build --strict")
    return course


@pytest.fixture(scope="module")
def page(course, chromium):
    """One page for many tests, since Python takes seconds to start."""
    with Visitor(chromium) as visitor:
        yield visitor.open(visitor.serve(course.root / "site") + "lesson/")
    assert visitor.faults == []


@pytest.fixture
def lesson(course, visitor):
    return visitor.serve(course.root / "site") + "lesson/"


def test_the_open_gap_fails_and_the_solution_passes(course, page):
    task = page.locator(COUNT)
    assert task.get_by_role("textbox").input_value().startswith("# </textarea> & more\n")
    state, status = check(task)
    assert (state, status[:15]) == ("failed", "Line 4: replace")
    assert check(task, solution(course.root, task)) == ("passed", "Correct.")


def test_the_page_lists_no_variable_that_only_the_check_reads(course):
    given = course.page("lesson").select(f"{COUNT} > .cp-aside code")
    assert [name.text for name in given] == ["np"]


def test_messages_and_what_is_printed_stay_text(page):
    task = page.locator(COUNT)
    code = "print('<img src=x>')\ndef count(labels): return []"
    assert check(task, code) == ("failed", "Not yet. Count <b>each</b> label.")
    assert task.locator("samp").text_content() == "<img src=x>\n"


def test_an_error_names_the_readers_line_and_no_check_sees_the_one_before(page):
    task = page.locator(COUNT)
    check(task, "left = 1\nlabels[:] = 7")
    status = check(task, "assert labels[0] == 0\ndef count(labels):\n    return left")[1]
    assert status == "Line 3: NameError: name 'left' is not defined"


def test_a_wrong_lift_is_drawn_too_and_a_right_one_can_be_turned(course, page):
    task = page.locator(HEIGHT)
    assert check(task, "def height(X): return X[:, 0]")[1] == "Not yet. The rings still overlap."
    expect(task.locator(".cp-live")).to_be_visible()
    assert check(task, solution(course.root, task))[0] == "passed"
    expect(task.locator(".cp-live")).to_be_visible()
    heights = task.locator(".cp-view").evaluate("view => view.data.map(trace => trace.z[0])")
    assert heights == pytest.approx([1, 0.16])
    before = page.evaluate(CAMERA)
    drag(page, *centre(task), right=80)
    eventually(lambda: page.evaluate(CAMERA) != before)
    assert barriers(page, "article") == []


def test_the_editor_indents_and_lets_the_keyboard_out(page):
    task = page.locator(COUNT)
    task.get_by_role("textbox").focus()
    task.locator(".cm-content").fill("def count(names):")
    page.keyboard.press("Enter")
    page.keyboard.type("return np.bincount(names)")
    page.keyboard.press("Control+Enter")
    expect(task.get_by_role("status")).to_have_text("Correct.")
    page.keyboard.press("Tab")
    expect(task.get_by_role("button", name="Check")).to_be_focused()


def test_an_endless_loop_is_stopped_and_the_next_try_works_and_survives_a_reload(course, page):
    task = page.locator(COUNT)
    code, start = solution(course.root, task), time.monotonic()
    assert "stopped after 8 seconds" in check(task, "while True: print(1)")[1]
    assert time.monotonic() - start < 10
    assert check(task, code)[0] == "passed"
    page.reload()
    expect(task).to_have_attribute("data-state", "passed")
    expect(task.get_by_role("textbox")).to_have_value(code)


def test_nothing_of_python_loads_before_a_task_is_touched(course, visitor, lesson):
    page = visitor.open(lesson, **PHONE)
    page.wait_for_load_state("networkidle")
    assert {x.rpartition("/")[2] for x in visitor.requests if "/tasks/" in x} == {
        "task.js",
        "task.css",
    }
    assert not scrolls_sideways(page)


def test_a_failed_download_is_reported(visitor, lesson):
    page = visitor.open(lesson)
    page.context.route("**/*.wasm", lambda route: route.abort())
    page.locator(COUNT).get_by_role("button", name="Check").click()
    expect(page.locator(COUNT).get_by_role("status")).to_contain_text("could not be loaded")


def test_work_outlives_the_authors_edit_and_a_reset_can_be_undone(visitor, lesson):
    page = visitor.open(lesson)
    old = {"code": "mine", "state": "passed", "version": "of an earlier task"}
    page.evaluate("work => coursepressPractice.save('sums#count', work)", old)
    page.reload()
    task = page.locator(COUNT)
    expect(task.get_by_role("status")).to_contain_text("This task has changed")
    assert task.get_attribute("data-state") is None
    task.get_by_role("button", name="Reset").click()
    expect(task.get_by_role("textbox")).to_have_value(re.compile("YOUR CODE HERE"))
    task.get_by_role("button", name="Undo").click()
    expect(task.get_by_role("textbox")).to_have_value("mine")


def test_from_disk_a_task_says_what_to_do(course, visitor):
    page = visitor.open((course.root / "site/lesson/index.html").as_uri())
    expect(page.locator(COUNT).get_by_role("status")).to_contain_text("python -m http.server")


def test_a_task_that_needs_more_or_needs_a_held_answer_leads_to_the_lab(course):
    tasks = course.page("lesson").select(".cp-task:not(:has(textarea))")
    assert [task.a["href"] for task in tasks] == ["../labs/lesson.zip"] * 2
    assert re.search(r"sums.py:20: .*word comes from the cell at line 14", course.log)
    assert re.search(r"sums.py:26: .*needs the function helper", course.log)
    for file in (course.root / "site/assets/coursepress/tasks/data").iterdir():
        assert b"answer" not in base64.b64decode(
            json.loads(file.read_text())["setting"]["variables"]
        )


def test_on_paper_a_task_has_its_gap_and_no_answer(course):
    pdf = course.root / "site/handouts/lesson.pdf"
    text = "".join(sheet.extract_text() for sheet in PdfReader(pdf).pages)
    assert text.count("YOUR CODE HERE") == 5
    assert not re.search("bincount|NotImplementedError|Reset", text)


def test_the_site_has_the_runtimes_licences(course):
    folder = course.root / "site/assets/coursepress/tasks"
    assert "Mozilla Public License" in (folder / "python/licences.txt").read_text("utf-8")
    assert "@codemirror/view" in (folder / "editor/licences.txt").read_text("utf-8")
