import re
import shutil
import subprocess
import zipfile

import lab
import pytest
from nbformat import v4
from scratch import SETTINGS, Scratch
from visitor import Visitor

LESSON = r"""
# Lift

It costs \$5, a_b is *not* `a|b`, and $x_1 < @value(lift.total)$.
See @ref(sum) and [home](../index.md).[^n]

$$a = b % why
\label{sum}$$

![A dot](dot.svg){#dot}

| Size | Code |
|---|---|
| $|x|$ | 2 |

1. First

    @example lift#total
        The total.

    Still first.

## Tasks

!!! exercise "Double"
    Write it.

    @task lift#double

    ??? hint
        Use $2x$.

    ??? solution
        zqanswer

        @example lift#key

@task lift#word

@example lift#shout

!!! quiz
    Which?

    - [ ] One

        zqreason

    - [x] Two

@example lift#start

@example other

[^n]: A note.
"""
LIFT = """
# %% start
from pathlib import Path
import numpy, other, shared
print("started")
# %% total
total = int((Path(__file__).parent / "../data/table.txt").read_text()) + shared.N + other.ONE
open("../out/total.txt", "w").close()
print(total)
# %% tags=["private"]
import _zqprivate
open("../data/zqprivate.txt").read()
# %% double
def double(x):
    ### BEGIN SOLUTION
    return 2 * x  # zqgap
    ### END SOLUTION
# %% tags=["check"]
assert double(2) == 4, "Two twos are four."
{"data": [{"y": [double(1)]}]}
# %% key
import shared.zqkey, sympy
key = open("../data/zq" + "key.txt").read()
# %%
assert key  # zqtest
# %% word
### BEGIN SOLUTION
word = "zqword"
### END SOLUTION
print(len(word))
# %% tags=["check"]
assert word
# %% shout
print(word.upper())
# %%
print("the end")
"""
FILES = {
    "docs/week/lift.md": LESSON,
    "docs/week/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    "docs/plain.md": "---\nhandout: false\n---\n@example other",
    "examples/lift.py": LIFT,
    "examples/other.py": """
        ONE = 1
        # %% tags=["private"]
        import _zqprivate
        open("../docs/plain.md").read()
        # %% [raw] tags=["solution"]
        # zqraw
    """,
    "examples/_zqprivate.py": "",
    "data/table.txt": "40",
    "data/zqprivate.txt": "",
    "data/zqkey.txt": "zqkey",
    "out/total.txt": "",
    "src/shared/__init__.py": "N = 1",
    "src/shared/spare.py": "",
    "src/shared/zqkey.py": "",
    "requirements.txt": "NumPy==2.1.3\nsympy>=1\n-e .\nplotly>=6  # for sliders",
}
SHARING = SETTINGS.replace("press]", "press: {share: [src, examples, data, docs]}]")
SHARING += "markdown_extensions: [attr_list, footnotes]\n"


@pytest.fixture(scope="module")
def course(new_course):
    course = new_course(FILES | {"mkdocs.yml": SHARING})
    course.call("mkdocs build --strict")
    return course


@pytest.fixture
def folder(course, tmp_path):
    return lab.unpack(course.root / "site/labs/week/lift.zip", tmp_path)


@pytest.fixture
def notebook(folder):
    return lab.read(folder / "examples/lift.ipynb")


def test_a_page_with_a_handout_and_an_example_leads_with_its_lab(course):
    assert [name for name in course.site() if "labs/" in name] == ["labs/week/lift.zip"]
    first = course.page("week/lift").select_one(".cp-links a")
    assert (first["href"], first.has_attr("download")) == ("../../labs/week/lift.zip", True)


def test_it_holds_what_its_cells_need_and_nothing_that_only_answers_use(folder):
    files = {str(x.relative_to(folder)): x.read_text() for x in folder.rglob("*") if x.is_file()}
    assert files.keys() == {
        *("README.txt", "requirements.txt", "data/table.txt"),
        *("examples/lift.ipynb", "examples/other.ipynb", "examples/other.py"),
        *("examples/shared/__init__.py", "examples/shared/spare.py"),
    }
    assert re.findall(r"\bzq\w+", "".join(files.values())) == []
    required = ["jupyterlab", "nbformat", "numpy>=2.1", "plotly>=6"]
    assert files["requirements.txt"].splitlines()[1:] == required
    assert "jupyter lab examples/lift.ipynb" in files["README.txt"]


def test_the_prose_is_clean_markdown_with_the_pages_numbers(notebook):
    text = lab.prose(notebook)
    for expected in [
        "# Lift\n",
        "It costs <span>&#36;</span>5, a_b is *not* `a|b`, and $x_1 < {42}$. See (1) and home.",
        "\n$$a = b \\tag{1}$$\n",
        'src="data:image/svg+xml;base64,',
        "**Figure 1.** A dot",
        "| $\\vert{}x\\vert{}$ | 2 |",
        "1. First\n\nThe total.\n\nStill first.",
        "> **Exercise 1. Double**\n>\n> Write it.",
        "<summary>Hint</summary>\n>\n> Use $2x$.",
        "> ○ One\n>\n> ○ Two",
        "<sup>1</sup> A note.",
    ]:
        assert expected in text


def test_a_cell_that_is_shown_out_of_its_order_or_is_another_examples_is_only_quoted(notebook):
    assert 'print("started")\n```\n\n```\nstarted\n```\n\n```python\nONE = 1' in lab.prose(notebook)
    folded = [x.source.split("\n")[0] for x in notebook.cells if "jupyter" in x.metadata]
    assert folded[1:] == [
        "%%check double --picture",
        "%%check word",
        "# Code that the lesson does not show",
    ]


def test_run_all_passes_the_open_tasks_and_each_says_so(notebook, folder):
    _, started, total, _, double, word, checked, shout, end = lab.run_all(
        notebook, folder / "examples"
    )
    assert (started, total, end) == ("started\n", "42\n", "the end\n")
    assert double.startswith("✗ Not yet. Write your code")
    assert word.startswith("Write your code")
    assert checked == "✗ Not yet. The task’s cell has not run to its end.\n"
    assert shout.startswith("NameError: name 'word' is not defined")


def test_a_wrong_answer_gets_its_message_and_picture_and_a_right_one_passes(notebook, folder):
    for name, answer in {"double": "return 3 * x", "word": "word = 'hi'"}.items():
        [task] = [x for x in notebook.cells if x.source.startswith(f"%%task {name}")]
        task.source = task.source.replace("raise NotImplementedError", answer)
    printed = lab.run_all(notebook, folder / "examples")
    assert printed[4:8] == [
        "✗ Not yet. Two twos are four.\n",
        "2\n",
        "✓ This check passes.\n",
        "HI\n",
    ]
    [check] = [x for x in notebook.cells if x.source.startswith("%%check double")]
    assert check.outputs[-1].data["application/vnd.plotly.v1+json"]["data"][0]["y"] == [3]


def test_no_download_holds_an_examples_own_source_or_a_page(course):
    site = course.site()
    assert b"zqraw" not in site["notebooks/other/other.py"]
    assert "notebooks/other/other.zip" not in site
    archive = zipfile.ZipFile(course.root / "site/notebooks/lift/lift.zip")
    assert archive.read("examples/other.py") == b"# %%\nONE = 1\n"
    assert not [name for name in archive.namelist() if "private" in name or ".md" in name]


def test_a_notebook_page_leads_back_to_its_lessons(course):
    links = course.page("notebooks/other").select(".cp-lesson")
    assert {x["href"]: x.text for x in links} == {
        "../../plain/": "Lesson: Plain",
        "../../week/lift/": "Lesson: Lift",
    }


def test_it_is_made_again_just_the_same_while_answers_are_held(course, tmp_path):
    shutil.copytree(course.root, tmp_path / "copy", ignore=shutil.ignore_patterns("lab*", "needs"))
    again = Scratch(tmp_path / "copy")
    again.write({"mkdocs.yml": SHARING.replace("{share", "{solutions: no, share")})
    assert "lift.py:24: this cell fails in a lab or a download" in again.call("mkdocs build")
    assert again.site()["labs/week/lift.zip"] == course.site()["labs/week/lift.zip"]
    assert not re.search(rb"\bzq[a-z]{3}", again.site()["notebooks/lift/lift.zip"])


def test_what_a_lab_would_lack_is_a_warning_on_every_build(new_course):
    settings = SETTINGS.replace("[search, coursepress]", "\n- coursepress:\n    share:\n")
    course = new_course(
        {
            "mkdocs.yml": f"{settings}    - examples/*.py\n    - data/*.csv\n",
            "examples/a.py": '# %% tags=["private"]\nn = 1\n# %% b\nprint(n, open("t.txt").read())',
            "examples/t.txt": "",
            "docs/index.md": "@example a#b",
        }
    )
    for log in [course.call("mkdocs build") for _ in range(2)]:
        assert log.count("WARNING") == 2
        assert 'mkdocs.yml:8: share: "data/*.csv" matches no file' in log
        assert 'examples/a.py:4: this cell fails in a lab or a download, since "n" comes' in log
    readme = zipfile.ZipFile(course.root / "site/labs/index.zip").read("index/README.txt").decode()
    assert readme.endswith("from the course’s author, and put them here:\n\n    t.txt\n")


def test_colab_is_offered_once_the_site_is_on_github_and_fetches_the_lab(new_course, tmp_path):
    repository = "https://github.com/owner/course"
    files = {
        "docs/a.md": "[Home](index.md)\n\n@example a",
        "examples/a.py": "import _near\nprint(_near.N)",
        "examples/_near.py": "N = 7",
    }
    course = new_course(files)
    # git pushes to a folder, but takes the repository's address for its remote.
    for command in [
        ["init", "--bare", tmp_path / "remote"],
        ["init"],
        ["remote", "add", "origin", f"{repository}.git"],
        ["config", f"url.{tmp_path / 'remote'}.insteadOf", f"{repository}.git"],
        ["config", "user.name", "A"],
        ["config", "user.email", "a@example.org"],
    ]:
        subprocess.run(["git", *command], cwd=course.root, check=True, capture_output=True)
    with Visitor(None) as visitor:  # only its server
        (course.root / "site").mkdir()
        address = visitor.serve(course.root / "site")
        settings = SETTINGS.replace("press]", "press: {share: [examples]}]")
        course.write({"mkdocs.yml": f"{settings}site_url: {address}\nrepo_url: {repository}"})
        course.call("mkdocs build --strict")
        assert not course.page("a").select(".cp-colab")

        course.call("mkdocs gh-deploy --strict")
        start = "https://colab.research.google.com/github/owner/course/blob/gh-pages/"
        file = course.page("a").select_one(".cp-colab")["href"].removeprefix(start)
        pushed = subprocess.check_output(
            ["git", "show", f"gh-pages:{file}"], cwd=tmp_path / "remote"
        )
        notebook = v4.reads(pushed.decode())
        assert f"[Home]({address})" in lab.prose(notebook)
        notebook.cells.insert(0, v4.new_code_cell("import sys\nsys.modules['google.colab'] = sys"))
        assert lab.run_all(notebook, tmp_path)[-1] == "7\n"
