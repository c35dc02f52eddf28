"""BibTeX as reference managers export it, and how its works are cited and listed."""

import json
from dataclasses import asdict

import pytest
from bs4 import BeautifulSoup

from coursepress.document.nodes import Citation, Solution
from coursepress.faults import CourseError
from coursepress.read.bibliography import Work, read
from coursepress.read.words import Words
from coursepress.render.citations import citation, works_cited

LIBRARY = r"""
% Kept by me@example.org. @book{gone,
@String{Trans = "Transactions"}
@Article{cover,
  Title = {Geometrical {Properties} of 50% of R\&D?},
  author = {Cover, Thomas M.},
  journal = trans # " on Computers", volume = 14, number = {3}, pages = {326--334},
  % note = {left out},
  year = 1965, month = jul, doi = {10.1000/a\_b<1>}, url = {https://example.org/second},
  abstract = {SECRET}, annote = {SECRET}, annote = {SECRET}, file = {C\:\\SECRET.pdf:pdf},
}
@book{two, title={Perceptrons}, author={Marvin Minsky and Papert, Seymour}, year={1969},
  publisher={MIT Press}, url={file:///home/SECRET.pdf}}
@inproceedings{many, title={Zebras}, author={Sch{\"o}lkopf, B. and others}, crossref={nips}}
@online{more, title={Ants <b>}, author={Schölkopf, B. and B, A and C, A}, date={1998-04-06},
  url={https://example.org/~a%20b?c=1&d=2}}
@proceedings{nips, title={Advances}, editor={van der Maaten, Jr, Laurens}, year=1998} % [@nips]
@misc{body, author={{Barnes and Noble, Inc.}}, title={A}, howpublished={\url{https://b.org/~c}}}
@misc{body2, author={{Barnes and Noble, Inc.}}, title={B}, eprint={1.2}, eprinttype={arxiv}}
@misc{nobody, title={\"Uber \texttt{np} and $\alpha$ {\textbar} \LaTeX}, year={2020}}
@comment{jabref-meta: databaseType:bibtex;}
"""


@pytest.fixture(scope="module")
def works(tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    (root / "a.bib").write_text(LIBRARY, "utf-8-sig", newline="\r\n")
    return read(root, "a.bib")


def cite(*keys):
    return [Citation("", key) for key in keys]


def parsed(html):
    return BeautifulSoup(html, "lxml")


@pytest.mark.parametrize(
    ("key", "cited", "listed"),
    [
        (
            "cover",
            "Cover 1965",
            "Cover, Thomas M. (1965). Geometrical Properties of 50% of R&D? Transactions on "
            "Computers 14(3), 326–334. https://doi.org/10.1000/a_b%3C1%3E",
        ),
        (
            "two",
            "Minsky and Papert 1969",
            "Minsky, Marvin; Papert, Seymour (1969). Perceptrons. MIT Press.",
        ),
        ("many", "Schölkopf et al. 1998b", "Schölkopf, B. et al. (1998b). Zebras. Advances."),
        (
            "more",
            "Schölkopf et al. 1998a",
            "Schölkopf, B.; B, A; C, A (1998a). Ants <b>. https://example.org/~a%20b?c=1&d=2",
        ),
        ("nips", "van der Maaten 1998", "van der Maaten, Laurens, Jr, ed. (1998). Advances."),
        (
            "body",
            "Barnes and Noble, Inc. n.d.-a",
            "Barnes and Noble, Inc. (n.d.-a). A. https://b.org/~c",
        ),
        (
            "body2",
            "Barnes and Noble, Inc. n.d.-b",
            "Barnes and Noble, Inc. (n.d.-b). B. https://arxiv.org/abs/1.2",
        ),
        ("nobody", "Über np and α | LaTeX 2020", "Über np and α | LaTeX (2020)."),
    ],
)
def test_a_work_is_cited_by_author_and_year_and_listed_in_full(works, key, cited, listed):
    node = Citation(f"{works[key].names_in(Words())} {works[key].year_in(Words())}", key)
    link = parsed(citation(node)).select_one("a.cp-ref")
    entry = parsed(works_cited([node], works, Words())).select_one(link["href"])
    assert (link.text, entry.text) == (cited, listed)


def test_works_pass_through_json_and_hold_nothing_private(works):
    stored = json.dumps([asdict(work) for work in works.values()])
    assert "SECRET" not in stored
    assert [Work(**fields) for fields in json.loads(stored)] == list(works.values())


def test_names_are_joined_in_the_course_s_language(works):
    words = Words("de", {"{first} and {second}": "{first} und {second}"})
    assert works["two"].names_in(words) == "Minsky und Papert"


def test_the_list_has_each_cited_work_once_and_in_order(works):
    nodes = [*cite("nips", "two"), Solution("", "", children=cite("nobody", "two", "cover"))]
    section = parsed(works_cited(nodes, works, Words()))
    assert section.h2.text == "References"
    assert [x["id"][5:] for x in section("p")] == ["cover", "two", "nobody", "nips"]
    assert works_cited(["<p>Prose</p>"], works, Words()) == ""


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"@book{a, year=1}\n\n@book{a,\n year=2}", 'a.bib:3: the key "a" is used on line 1'),
        (
            b"\n@book{a,\n title={x}\n year=1}",
            "a.bib:4: cannot read the entry that starts on line 2",
        ),
        (b"\n@book{a,\n title={x,\n year=1\n", "a.bib:2: this entry never ends"),
        (b"@book{a,\n journal=Nature}", 'a.bib:2: there is no @string "Nature"'),
        (b"\n@book{a, author={A, B, C, D}}", 'a.bib:2: "A, B, C, D" has too many commas'),
        (b"\n@book{a, title={\xe9}}", "a.bib:2: this is not UTF-8"),
        (None, "a.bib:1: cannot read this bibliography"),
    ],
)
def test_a_bad_file_is_a_fault_at_its_line(tmp_path, content, fault):
    if content:
        (tmp_path / "a.bib").write_bytes(content)
    with pytest.raises(CourseError) as error:
        read(tmp_path, "a.bib")
    assert str(error.value).startswith(fault)
