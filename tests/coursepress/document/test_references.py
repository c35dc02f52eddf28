"""Numbers, references and citations, on the site and on paper."""

import re
from io import BytesIO
from textwrap import dedent

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader
from scratch import SETTINGS

PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"/>'
EXAMPLE = f"""
    from IPython.display import HTML, SVG
    # %% plain
    SVG({PICTURE!r})
    # %% lift
    SVG({PICTURE!r})
    # %% answer
    SVG({PICTURE!r})
    # %% scores
    print("above")
    HTML("<table><tr><td>1</td></tr></table>")
"""
ONE = r"""
    # One

    @ref(a#lift), @ref(neuron), @ref(maps), @ref(a#scores), @ref(novikoff), @ref(ask),
    @ref(a#answer), @ref(slope), \eqref{slope}, $\eqref{slope}$, (\ref{slope}), \ref{neuron},
    $x \overset{\eqref{slope}}{=} y$, @ref(raw), `@ref(quoted)`.

    @example a#plain output

    @example a#lift output
        The lift.

    !!! exercise "Ask" {#ask}
        Why? [@minsky]

        ??? solution
            @example a#answer output
                So [@cover, p. 3].

    !!! exercise

        Again?

    !!! exercise "7. Typed"
        More?

    ![A *neuron* with $w$](a.svg){#neuron}

    ![Only alternative text](a.svg)

    <figure id="raw"><figcaption>Raw.</figcaption></figure>

    | a | b |
    |---|---|
    | 1 | 2 |

    Table: The maps. {#maps}

    @example a#scores
        The scores.

    !!! theorem "Novikoff" {#novikoff}
        $$m = 2 \label{slope}$$

    !!! lemma {#small}
        Small.
"""
TWO = r"""
    ---
    handout: true
    ---
    # Two

    @ref(novikoff) @ref(slope) @ref(small)

    $$a \label{slope}$$
"""
THREE = r"""
    # Proof of @ref(novikoff) [see @cover]

    ## From $\eqref{star}$ to @ref(own)

    !!! lemma {#own}
        $$a \tag{$*$} \label{star}$$

    ![As @ref(own) says [@cover]](a.svg)
"""
CITATIONS = {
    "[see @cover, p. 3]": "(see Cover 1965, p. 3)",
    "[-@cover]": "(1965)",
    "[@cover;@minsky]": "(Cover 1965; Minsky and Papert 1969)",
    "[*cf.* @cover, $x$ <3; but\n-@minsky.]": "(cf. Cover 1965, x <3; but\n1969.)",
    "[@cover, and @ref(own)]": "(Cover 1965, and Lemma 1 in “Proof of Theorem 1 (see Cover 1965)”)",
    "@cover's proof, [@cover][@cover]": "Cover (1965)'s proof, (Cover 1965)(Cover 1965)",
    "[me@cover.org] @other [`a @b`] `[@cover]`": "[me@cover.org] @other [a @b] [@cover]",
    "[by @other](https://a.org/@cover) [a @ b]": "by @other [a @ b]",
}
WORKS = """
    @article{cover, author = {Cover, Thomas}, title = {Inequalities}, year = 1965}
    @book{minsky, author = {Minsky, M. and Papert, S.}, title = {Perceptrons}, year = 1969}
"""
WITH_WORKS = SETTINGS.replace("coursepress]", "coursepress: {bibliography: works.bib}]")


@pytest.fixture(scope="module")
def course(new_course):
    files = {"docs/one.md": ONE, "docs/two.md": TWO, "docs/a.svg": PICTURE, "works.bib": WORKS}
    files["docs/three.md"] = "---\nhandout: true\n---" + dedent(THREE)
    files["docs/cited.md"] = "\n\n".join([*CITATIONS, "    [see @cover]"])
    course = new_course(files | {"examples/a.py": EXAMPLE, "mkdocs.yml": WITH_WORKS})
    course.call("coursepress build --strict")
    return course


def pdf(course, name):
    return PdfReader(BytesIO(course.site()[f"handouts/{name}.pdf"]))


def words_of(pages):
    return " ".join(" ".join(page.extract_text() for page in pages).split())


def test_each_kind_is_numbered_by_itself_and_answers_apart(course):
    assert [number.parent.text.strip() for number in course.page("one").select(".cp-number")] == [
        "Figure 1. The lift.",
        "Exercise 1. Ask",
        "Figure S1. So (Cover 1965, p. 3).",
        "Exercise 2",
        "Exercise 7. Typed",
        "Figure 2. A neuron with w",
        "Figure 3. Raw.",
        "Table 1. The maps.",
        "Table 2. The scores.",
        "Theorem 1. Novikoff",
        "Lemma 1",
    ]


def test_a_reference_reads_as_its_target_and_leads_to_it(course):
    page = course.page("one")
    links = page.select("p:has(.cp-ref)")[0].select(".cp-ref")
    assert ", ".join(link.text for link in links) == (
        "Figure 1, Figure 2, Table 1, Table 2, Theorem 1, Exercise 1, Figure S1, "
        "(1), (1), (1), (1), 2, (1), Figure 3"
    )
    assert all(link.text in page.find(id=link["href"][1:]).text for link in links)
    assert page.code.text == "@ref(quoted)"


def test_a_reference_to_another_page_names_it_and_an_own_label_wins(course):
    assert [(link.text, link["href"]) for link in course.page("two").select(".cp-ref")] == [
        ("Theorem 1 in “One”", "../one/#novikoff"),
        ("(1)", "#slope"),
        ("Lemma 1 in “One”", "../one/#small"),
    ]


def test_a_reference_to_an_embedded_table_leads_past_its_code(course):
    table = course.page("one").find(id="table-1")
    assert table.text.split() == ["1", "Table", "2.", "The", "scores."]
    assert table.find_previous(class_="cp-output").text.strip() == "above"
    assert "HTML(" in table.find_previous("code").text


def test_references_and_citations_are_in_titles_contents_and_alternative_texts(course):
    title = "Proof of Theorem 1 in “One” (see Cover 1965)"
    page = BeautifulSoup(course.site()["three/index.html"], "lxml")
    assert (page.h1.text, page.title.text) == (title, f"{title} - Trial")
    assert pdf(course, "three").metadata.title == title
    assert {title, "From (∗) to Lemma 1"} <= {x.text.strip() for x in page.select(".md-nav__link")}
    assert page.article.img["alt"] == "As Lemma 1 says (Cover 1965)"
    texts = [x for name, x in course.site().items() if name.endswith((".html", ".json"))]
    assert not [x for x in texts if "\ue009".encode() in x or rb"\ue009" in x]


def test_citations_are_read_as_pandoc_reads_them(course):
    page = course.page("cited")
    assert [x.text for x in page("p", recursive=False)] == list(CITATIONS.values())
    assert page.pre.text.strip() == "[see @cover]"


def test_both_editions_on_paper_have_the_numbers_of_the_site(course):
    students, full = (words_of(pdf(course, name).pages) for name in ("one", "one-solutions"))
    for text in (students, full):
        assert "Figure 2. A neuron" in text
        assert "Perceptrons" in text
    assert ("Inequalities" in students, "Inequalities" in full) == (False, True)


def test_in_the_book_a_reference_leads_to_the_page_of_its_target(course):
    book = pdf(course, "course")
    names = [link.get_object()["/Dest"] for link in book.pages[-1]["/Annots"]]
    found = [book.get_destination_page_number(book.named_destinations[name]) for name in names]
    theorem, equation, lemma = (words_of([book.pages[number]]) for number in found)
    assert "Theorem 1 (Novikoff)." in theorem
    assert "Lemma 1 in" in equation
    assert "Lemma 1. Small" in lemma


def test_an_edit_renumbers_the_references_of_other_pages_and_runs_nothing(new_course):
    lemma = "!!! lemma {#a}\n    A."
    files = {"docs/one.md": f"@example a\n\n{lemma}", "docs/index.md": "@ref(a) [@text]"}
    course = new_course(files | {"examples/a.py": "1"})
    course.call("mkdocs build --strict")
    course.write({"docs/one.md": f"@example a\n\n!!! lemma\n    First.\n\n{lemma}"})
    assert "0 ran" in course.call("mkdocs build --strict")
    assert course.page().p.text == "Lemma 2 in “One” [@text]"


def test_a_typed_number_that_the_page_has_twice_is_a_warning_at_its_line(new_course):
    lines = [
        *('!!! exercise "Exercise 2"', "!!! exercise", '!!! lemma "2. Alone"'),
        *(r"$$a \tag{1}$$", r"$$b \label{b}$$", r"$$c \tag{$1$}$$", *[r"$$d \tag{*}$$"] * 2),
        *("<figure><figcaption>Figure 1: A</figcaption></figure>", "![B](data:,){#figure}"),
        "@example a",
    ]
    prose = '# %% [markdown]\n# Text.\n#\n# ??? theorem "7"\n#\n# ??? theorem "Theorem 7: B"'
    course = new_course({"docs/index.md": "\n\n".join(lines), "examples/a.py": prose})
    log = course.call("mkdocs build")
    assert sorted(re.findall(r"(\S+): this page has more than one (\w+ \S+)\.", log)) == [
        ("docs/index.md:1", "exercise 2"),
        ("docs/index.md:11", "equation (1)"),
        ("docs/index.md:17", "figure 1"),
        ("docs/index.md:7", "equation (1)"),
        ("examples/a.py:4", "theorem 7"),
        ("examples/a.py:6", "theorem 7"),
    ]


def test_what_cannot_be_found_is_a_fault_at_its_line(new_course):
    lemma = "!!! lemma {#twin}\n    A.\n\n"
    twice = "$$a \\label{eq:größe_1}$$\n\n$$b \\label{eq:größe_1}$$\n\n@task is a decorator."
    lines = ["@ref(twni)", r"$\eqref{nope}$", "@ref(twin)", "[@covre]", "!!! note {#n}\n    A."]
    files = {"docs/index.md": "\n\n".join(lines), "docs/a.md": lemma, "docs/b.md": lemma * 2}
    files["docs/c.md"] = "\\eqref{eq:größe_1}\n\n" + twice
    log = new_course(files | {"works.bib": WORKS, "mkdocs.yml": WITH_WORKS}).call("mkdocs build", 1)
    assert 'docs/index.md:1: there is no label "twni". Did you mean "twin"?' in log
    assert 'docs/index.md:3: there is no label "nope".' in log
    assert 'docs/index.md:5: the label "twin" is in docs/a.md and docs/b.md.' in log
    assert 'docs/index.md:7: the bibliography has no key "covre". Did you mean "cover"?' in log
    assert "docs/index.md:9: only these have a label" in log
    assert 'docs/b.md:4: the label "twin" is used twice' in log
    assert [x.split(" -  ")[-1] for x in log.splitlines() if "docs/c.md" in x] == [
        'docs/c.md:5: the label "eq:größe_1" is used twice'
    ]
