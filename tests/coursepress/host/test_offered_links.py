"""Markdown links to the files that the publisher makes."""

import re
from urllib.parse import unquote, urljoin

import pytest
from scratch import SETTINGS

RIGHT = [
    *("labs/week/leçon 1.zip", "slides/week/leçon 1/", "slides/week/leçon 1/index.html#/2"),
    *("notebooks/a/a.ipynb", "notebooks/unused/unused.py", "labs/own.zip"),
]
PRINTED = ["handouts/week/leçon 1.pdf", "handouts/course.pdf"]
WITHHELD = [
    *("handouts/week/leçon 1-solutions.pdf", "labs/later.zip", "slides/later/"),
    "labs/draft.zip",
]
WRONG = ["labs/week/leçon 2.zip", "slides/index/", "notebooks/a/a.zip", "handouts/index.pdf"]


def page_with(paths):
    return "\n".join(f"- [{path}](<../{path}>)" for path in paths)


@pytest.fixture
def course(new_course):
    settings = SETTINGS.replace("press]", "press: {slides: true}]") + "draft_docs: draft.md"
    lesson = "@example a\n\n!!! exercise\n    Ask.\n\n    ??? solution\n        Say."
    return new_course(
        {
            "mkdocs.yml": settings,
            "examples/a.py": "1",
            "examples/unused.py": "2",
            "docs/week/leçon 1.md": f"---\nsolutions: false\n---\n{lesson}",
            "docs/week/links.md": page_with(RIGHT + PRINTED + WITHHELD),
            "docs/later.md": "---\npublish: false\n---\n@example a",
            "docs/draft.md": "@example a",
            "docs/labs/own.zip": b"",
        }
    )


def linked(course):
    """The text of each link, which must lead to a file."""
    links = course.page("week/links").select("li a")
    for link in links:
        path = unquote(urljoin("/week/links/", link["href"])).partition("#")[0]
        assert re.sub("/$", "/index.html", path)[1:] in course.site()
    return [link.text for link in links]


def test_a_right_link_passes_and_works_and_one_to_what_is_withheld_is_text(course):
    course.call("coursepress build --strict")
    assert linked(course) == RIGHT + PRINTED


def test_only_a_wrong_link_is_a_warning_when_nothing_is_printed(course):
    course.write({"docs/week/wrong.md": page_with(WRONG)})
    warnings = re.findall("WARNING - +(.*)", course.call("mkdocs build"))
    assert [x.split()[0] for x in warnings] == [f"docs/week/wrong.md:{n}:" for n in (1, 2, 3, 4)]
    assert warnings[0].endswith('Did you mean "labs/week/leçon 1.zip"?')
    assert linked(course) == RIGHT
