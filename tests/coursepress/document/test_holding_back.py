"""What a lecturer holds back is in no byte of the site."""

import gzip
import json
import random
import re
import zipfile
from io import BytesIO

import pytest
from pypdf import PdfReader
from scratch import SETTINGS

PAST, FUTURE = "2001-02-03", "2999-02-03"
WITH_SLIDES = SETTINGS.replace("press]", "press: {slides: true}]")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text>{}</text></svg>'
# Each kind of answer, as its part of a page, its cells and its other files. WORD is planted.
ANSWERS = {
    "block": ("!!! exercise\n    Ask.\n\n    ??? solution\n        **WORD** $\\text{WORD}$", ""),
    "heading": ("??? answer\n    ## WORD\n\n    Text.", ""),
    "html": ("<details><summary>Solution</summary>WORD</details>", ""),
    "footnote": ("??? solution\n    So.[^a]\n\n[^a]: WORD", ""),
    "picture": ("??? solution\n    ![Answer](WORD.svg)", ""),
    "cell": ("??? solution\n    @example NAME#cell\n        WORD", "# %% cell\nprint('WORD')"),
    "prose": ("??? solution\n    @example NAME#prose", "# %% prose [markdown]\n# ## WORD"),
    "figure": (
        "??? solution\n    @example NAME#figure output",
        f"# %% figure\nfrom IPython.display import SVG\nSVG({SVG.format('WORD')!r})",
    ),
    "reason": ("!!! quiz\n    Ask.\n\n    - [ ] No.\n    - [x] Yes.\n\n        WORD", ""),
    "notes": ("??? solution\n    <!-- slide -->\n    So.\n\n    ??? notes\n        WORD", ""),
    "tagged": ("@example NAME#tagged\n    WORD", '# %% tagged tags=["solution"]\nprint("WORD")'),
    "unembedded": ("", '# %% tags=["solution"]\nprint("WORD")'),
    "gap": (
        "@example NAME#gap",
        "# %% gap\n### BEGIN SOLUTION\nword = 'WORD'\n### END SOLUTION\nprint(word)\n"
        '# %% tags=["check"]\nassert word\nprint(word)',
    ),
}


def texts_in(name, data):
    """Everything that can be read from a file, whatever it is packed in."""
    yield name + data.decode("latin-1")
    if name.endswith(".pdf"):
        pdf = PdfReader(BytesIO(data))
        yield "".join(page.extract_text() for page in pdf.pages) + str(pdf.outline)
    elif name.endswith(".gz"):
        yield gzip.decompress(data).decode()
    elif name.endswith(".zip"):
        archive = zipfile.ZipFile(BytesIO(data))
        for inner in archive.namelist():
            yield from texts_in(inner, archive.read(inner))


def planted_in(site):
    texts = (text for name, data in site.items() for text in texts_in(name, data))
    return {word for text in texts for word in re.findall(r"zq[a-z]+?qz", text)}


def decks_in(site):
    return {name: data for name, data in site.items() if name.startswith("slides/")}


def random_lesson(name, chance):
    """The files of a lesson with every kind of answer in a random order, and the planted words."""
    page, cells = [f"# zq{name}titleqz", "@example NAME#open"], ["# %% open\nprint('zqNAMEopenqz')"]
    for kind in chance.sample(sorted(ANSWERS), len(ANSWERS)):
        part, code = (text.replace("WORD", f"zq{name}{kind}qz") for text in ANSWERS[kind])
        page.append(f"Next.\n\n{part}")
        cells.append(code)
    cells.append('# %% tags=["private"]\nprint("zqprivateqz")')
    files = {f"docs/{name}.md": "\n\n".join(page), f"examples/{name}.py": "\n".join(cells)}
    files = {path: text.replace("NAME", name) for path, text in files.items()}
    return files | {f"docs/zq{name}pictureqz.svg": SVG.format("")}


@pytest.mark.parametrize("seed", [1])
def test_no_withheld_word_is_in_any_byte_even_after_an_open_build(new_course, seed):
    chance, names = random.Random(seed), ["ant", "bee", "cow"]
    files = {path: x for name in names for path, x in random_lesson(name, chance).items()}
    home = " ".join(f"[x]({x}.md)" for x in names)
    course = new_course(files | {"docs/index.md": home, "mkdocs.yml": WITH_SLIDES})
    everything = {f"zq{name}{kind}qz" for name in names for kind in [*ANSWERS, "title", "open"]}
    course.call("coursepress build --strict")
    assert planted_in(course.site()) == everything
    elsewhere = {f"zq{name}{kind}qz" for name in names for kind in ("unembedded", "figure")}
    assert planted_in(decks_in(course.site())) == everything - elsewhere

    shown, unsolved, unpublished = chance.sample(names, 3)
    settings = {
        shown: f"solutions: {chance.choice(['true', PAST])}\npublish: {PAST}",
        unsolved: chance.choice(["title: Held", f"solutions: {FUTURE}"]),
        unpublished: f"solutions: true\npublish: {chance.choice(['false', FUTURE])}",
    }
    for name, setting in settings.items():
        course.write({f"docs/{name}.md": f"---\n{setting}\n---\n{files[f'docs/{name}.md']}"})
    course.write({"mkdocs.yml": WITH_SLIDES.replace("true}", "true, solutions: false}")})
    assert "0 ran" in course.call("coursepress build --strict")
    expected = {word for word in everything if word.startswith(f"zq{shown}")}
    site = course.site()
    assert planted_in(site) == expected | {f"zq{unsolved}titleqz", f"zq{unsolved}openqz"}
    assert not [name for name in site if unpublished in name]
    assert decks_in(site).keys() == {f"slides/{name}/index.html" for name in (shown, unsolved)}
    has_key = {x: b"data-right" in site[f"slides/{x}/index.html"] for x in (shown, unsolved)}
    assert has_key == {shown: True, unsolved: False}


TERM = {
    "mkdocs.yml": SETTINGS.replace("material}", "material, features: [navigation.footer]}")
    + "nav: [index.md, Soon: [two.md], three.md]",
    "docs/index.md": "[The $x$ page](two.md#two), @ref(late), @ref(held) and [three](three.md)",
    "docs/two.md": f"---\npublish: {FUTURE}\nslides: only\n---\n# Two\n\n"
    "!!! lemma {#late}\n    Late.",
    "docs/three.md": f"---\nsolutions: {FUTURE}\n---\n??? solution\n"
    "    !!! lemma {#held}\n        Walrus.",
}


@pytest.fixture(scope="module")
def term(new_course):
    course = new_course(TERM)
    course.call("coursepress build --strict")
    return course


def test_links_and_references_to_what_is_withheld_are_plain_text(term):
    text = term.page().p
    assert text.text == "The x page, Lemma 1 on a later page, Lemma S1 in “Three” and three"
    assert [link["href"] for link in text.select("a")] == ["three/"]


def test_an_unpublished_page_leaves_the_navigation_with_its_section(term):
    assert not re.search(
        rb"Soon|two/", b"".join(term.site()[f"{x}index.html"] for x in ("", "three/"))
    )
    assert [
        x["location"]
        for x in json.loads(term.site()["search/search_index.json"])["docs"]
        if "two" in x["location"]
    ] == []


def test_students_are_told_when_the_answers_come(term):
    assert term.page("three").select_one(".cp-withheld").text.endswith(f"until {FUTURE}.")


def test_status_lists_what_is_held(term):
    assert term.call("coursepress status").splitlines()[-2:] == [
        f"docs/three.md  held back: its answers, until {FUTURE}",
        f"docs/two.md  held back: the page, until {FUTURE}",
    ]


def test_the_teacher_gets_everything_marked_and_the_site_is_left_alone(term):
    before = term.site()
    term.call("coursepress build --strict --teacher")
    assert term.site() == before
    assert "Walrus" in term.page("../site-teacher/three").text
    assert "This page is held back until" in term.page("../site-teacher/two").text
    deck = term.root / "site-teacher/slides/two/index.html"
    assert "This page is held back until" in deck.read_text("utf-8")
    assert not decks_in(before)
    assert term.page("../site-teacher/handouts").select_one(".cp-slides")["href"].endswith("two/")


SLIPS = {
    "solutions: soon": 'cannot read "solutions: soon"',
    "publish: 2027-13-01": "this setting is not read",
    "solutions: false\ntitle: A: b": "this setting is not read",
    "solutions:": 'cannot read "solutions: None"',
    "solution: false": '"solution" is not a setting. Did you mean "solutions"?',
    "published: false": '"published" is not a setting. Did you mean "publish"?',
    "slides: all": 'cannot read "slides: all". Write true, false or only.',
    "slides:": 'cannot read "slides: None"',
    "slides: only\ntitle: A: b": "this setting is not read",
    "handout: never": 'cannot read "handout: never"',
}


def test_a_setting_that_would_not_hold_anything_back_is_a_fault(new_course):
    files = {f"docs/p{n}.md": f"---\n{setting}\n---\nText." for n, setting in enumerate(SLIPS)}
    files["docs/low.md"] = b"\r\n---\r\npublish: false\r\n---\r\nText."
    files["docs/under.md"] = "<!-- Week 2 -->\n---\npublish: false\n---\nText."
    log = new_course(files).call("mkdocs build", status=1)
    assert "docs/under.md:3: this setting is not read" in log
    for number, message in enumerate(SLIPS.values()):
        assert f"docs/p{number}.md:2: {message}" in log
    assert "docs/low.md:3: this setting is not read" in log


def test_a_file_or_a_tag_is_withheld_only_if_nothing_published_uses_it(new_course):
    names = ["syllabus.txt", "paper.svg", "wide.svg", "walrus.txt", "walrus.svg"]
    held = "".join(f"[File]({name})\n" for name in names[:4]) + '<img srcset="../walrus.svg 2x">'
    files = {
        "mkdocs.yml": SETTINGS.replace("search,", "search, tags,")
        + "draft_docs: draft.md\nextra_css: [own.css]\nnav: [index.md, Syllabus: syllabus.txt]",
        "docs/own.css": "body { background: url(paper.svg) }",
        "docs/index.md": '[Soon](draft.md) <img srcset="wide.svg 2x">\n\n<!-- material/tags -->'
        "\n\n@example a#open",
        "docs/held.md": f"---\npublish: false\ntags: [walrus]\n---\n{held}\n\n@example a#late",
        "docs/draft.md": "[Exam](walrus.pdf)",
        "examples/a.py": "# %% open\n1\n# %% [markdown]\n# Now the walrus.\n"
        "# %% late\nopen('../docs/walrus.csv', 'w').write('')",
    }
    course = new_course(files | {f"docs/{name}": "" for name in [*names, "walrus.pdf"]})
    course.call("mkdocs build --strict")
    site = course.site()
    assert [name for name in site if "walrus" in name or b"walrus" in site[name]] == []
    assert {*names[:3]} <= site.keys()
    assert not course.page().find("a", string="Soon")


def test_what_only_a_withheld_file_uses_is_withheld_with_it(new_course):
    held = {
        "key/index.html": '<link href="style.css"><script src="a.js"></script><a href="../app/">'
        '<img src="../linked.png"><img src="../drawn.png"><a href="../index.html">',
        "key/style.css": "p { background: url(../m%C3%B6n%20fond.svg) } @import '../own.css';",
        "key/a.js": "fetch('answers.json'); fetch('../fetched.json')",
        "mön fond.svg": '<image href="deep.png"/>',
        "key/answers.json": "",
        "deep.png": "",
    }
    used = ["linked.png", "drawn.png", "fetched.json", "paper.png", "app/style.css", "spare.png"]
    published = dict.fromkeys(used, "") | {
        "app/index.html": '<link href="style.css"><a href="https://example.org/">',
        "open.svg": '<image href="drawn.png"/>',
        "own.css": "p { background: url(paper.png) }",
    }
    files = {f"docs/{name}": text for name, text in (held | published).items()}
    files["mkdocs.yml"] = f"{SETTINGS}extra_css: [own.css]"
    files["docs/index.md"] = (
        '---\nsolutions: false\n---\n![A](linked.png) <a href="app/">deep.png</a>\n\n'
        '<script>fetch("fetched.json")</script>\n\n??? solution\n    <a href="key/">Key</a>'
    )
    course = new_course(files)
    course.call("mkdocs build --strict")
    assert course.site().keys() & (held | published).keys() == published.keys()


def test_a_snippet_that_would_be_published_by_itself_is_a_fault(new_course):
    page = '---\nsolutions: false\n---\n??? solution\n    --8<-- "docs/key.txt"'
    settings = SETTINGS + "markdown_extensions: [pymdownx.snippets]"
    course = new_course({"mkdocs.yml": settings, "docs/a.md": page, "docs/key.txt": "Walrus."})
    assert "docs/a.md:5: this page holds something back" in course.call("mkdocs build", status=1)
