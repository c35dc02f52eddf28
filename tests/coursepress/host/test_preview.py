"""One `mkdocs serve`, and a browser that only waits for it."""

import time
from contextlib import ExitStack
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from scratch import SETTINGS, eventually

FILES = {
    "docs/index.md": "First words.\n\n@example a output\n\n@example b output",
    "examples/a.py": "import shared\nprint('a gives', shared.N)",
    "examples/b.py": "import os\nopen('made', 'wb').write(os.urandom(9))\nprint('b gives 1')",
    "src/shared.py": "N = 1",
}


@pytest.fixture
def served(new_course, visitor, tmp_path):
    """Serve a course, and give back a function that edits it and waits to see some words."""
    log, servers = tmp_path / "log", ExitStack()

    def start(files):
        course = new_course(files)
        address = servers.enter_context(course.served(log))
        urlopen(address).close()
        page = visitor.open(address)
        servers.callback(page.close)  # first, or the theme reports what it was still fetching

        def edit(files, words):
            before = log.read_text()
            course.write(files)
            expect(page.locator("body")).to_contain_text(words)
            return log.read_text().removeprefix(before)

        return edit, page, log

    with servers:
        yield start
    assert "Traceback" not in log.read_text()


def test_the_page_follows_edits_through_a_fault(served):
    edit, page, log = served(FILES)
    edit({"docs/index.md": FILES["docs/index.md"] + "\n\nMore."}, "More.")
    eventually(lambda: log.read_text().count("Documentation built") == 2)
    assert "0 ran, 2 reused" in log.read_text()
    assert "1 ran, 1 reused" in edit({"src/shared.py": "N = 2"}, "a gives 2")
    edit({"examples/b.py": FILES["examples/b.py"].replace("s 1", "s 2")}, "b gives 2")
    edit({"src/shared.py": "N = <b>"}, "src/shared.py:1: SyntaxError")
    eventually(lambda: "The build failed" in log.read_text())
    expect(page.locator("article")).to_contain_text("a gives 2")
    edit({"src/shared.py": "N = 3"}, "a gives 3")
    assert page.locator(".cp-fault").count() == 0
    time.sleep(1)  # a build that its own files had started would show by now
    assert log.read_text().count("Building documentation") == 6


def test_the_server_starts_on_a_broken_course(served):
    edit, _, _ = served(FILES | {"src/shared.py": "N = 1 / 0"})
    edit({}, "src/shared.py:1: ZeroDivisionError")
    assert "1 ran, 1 reused" in edit({"src/shared.py": "N = 2"}, "a gives 2")


def test_a_new_page_a_first_module_and_the_settings_recover_from_faults(served):
    edit, page, _ = served({})
    edit({"docs/new.md": "@example none"}, "docs/new.md:1: there is no example")
    page.goto(f"{page.url}new/")
    edit(
        {"docs/new.md": "Mended.\n\n@example a", "examples/a.py": "import first"}, "No module named"
    )
    edit({"src/first.py": "print('found')"}, "Mended.")
    edit({"mkdocs.yml": f"{SETTINGS}strict: maybe"}, "mkdocs.yml:4: Config value 'strict'")
    edit({"mkdocs.yml": f"{SETTINGS}\nnav: 3"}, "mkdocs.yml:5: Config value 'nav'")


def test_an_edit_to_one_page_reaches_the_others_and_its_fault_is_shown(served):
    edit, _, _ = served({"docs/other.md": "# Old title"})
    edit({"docs/other.md": "# New title"}, "New title")
    edit({"docs/other.md": "@example none"}, "docs/other.md:1: there is no example")


HOLD = """
    import os, time
    def on_pre_build(config):
        while os.path.exists("hold"):
            time.sleep(0.02)
"""


def test_an_edited_page_shows_before_the_whole_site_is_built(served):
    edit, _, _ = served({"mkdocs.yml": f"{SETTINGS}hooks: [hold.py]", "hold.py": HOLD})
    edit({"hold": "", "docs/index.md": "Early words, and $x^2$."}, "Early words")
    edit({"hold": None, "docs/index.md": "Later words."}, "Later words")


def test_a_server_that_waits_with_its_imports_does_not_change_an_example(served):
    code = "import numpy; print('imported first')"
    edit, _, _ = served({"examples/a.py": code, "docs/index.md": "@example a output"})
    edit({"examples/a.py": code.replace("first", "again")}, "imported again")
    edit({"examples/a.py": "import sys; print('loaded:', 'numpy' in sys.modules)"}, "loaded: False")


def test_a_reference_follows_an_edit_that_renumbers_it_on_another_page(served):
    theorem = '!!! theorem "Main" {#main}\n\n    True.\n'
    edit, _, _ = served({"docs/index.md": "See @ref(main).", "docs/other.md": theorem})
    edit({}, "See Theorem 1")
    edit({"docs/other.md": f'!!! theorem "Earlier"\n\n    So.\n\n{theorem}'}, "See Theorem 2")


def test_held_pages_and_answers_are_shown_with_their_mark(served):
    page = "# Later\n\n!!! exercise\n\n    Why?\n\n??? solution\n\n    Because of this.\n"
    edit, _, _ = served({"docs/index.md": f"---\npublish: false\n---\n{page}"})
    edit({}, "This page is held back.")
    held = f"---\nsolutions: 2999-03-01\n---\n{page}"
    edit({"docs/index.md": held}, "The answers are held back until 2999-03-01.")
    edit({"docs/index.md": held.replace("this", "that")}, "Because of that.")


def test_a_newer_save_cancels_a_round_of_many_runs(served):
    examples = {f"examples/{name}.py": "import shared\nprint('it is', shared.N)" for name in "abcd"}
    edit, _, log = served(examples | {"src/shared.py": "N = 1", "docs/index.md": "@example d"})
    before = log.read_text().count("Running")
    edit({"src/shared.py": "import time; time.sleep(999)"}, "it is 1")
    eventually(lambda: log.read_text().count("Running") > before)
    assert "ERROR" not in edit({"src/shared.py": "N = 2"}, "it is 2")
