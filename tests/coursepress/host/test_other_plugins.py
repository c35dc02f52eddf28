"""The publisher beside Material's blog and tags, and mkdocs-static-i18n."""

import json

from scratch import SETTINGS

PICTURE = "from IPython.display import SVG\nSVG('<svg xmlns=\"http://www.w3.org/2000/svg\"/>')"
POST = """
    ---
    date: 2024-03-01
    solutions: false
    ---
    # One @ref(e)

    $2^x$ [home](../../index.md)

    @example x output

    ??? solution
        Walrus.

    <!-- more -->

    The end. $$e \\label{e}$$ [Lab](../../labs/blog/posts/one.zip)
"""


def test_an_excerpt_shows_what_its_post_does(new_course):
    files = {"docs/blog/posts/one.md": POST, "examples/x.py": PICTURE}
    files["docs/blog/posts/two.md"] = "---\ndate: 2024-03-02\npublish: false\n---\n# Walrus"
    files["mkdocs.yml"] = SETTINGS.replace("search,", "search, blog,") + "hooks: [blog.py]"
    course = new_course(files | {"blog.py": ""})
    course.call("mkdocs build --strict")
    excerpt = course.page("blog")
    assert (excerpt.h2.text, excerpt.math.text) == ("One (1)", "2x")
    assert (course.root / "site/blog" / excerpt.figure.img["src"]).is_file()
    assert excerpt.find("a", string="home")["href"] == "../"
    assert "The end" not in excerpt.text
    assert [name for name, data in course.site().items() if b"alrus" in data] == []


def test_a_held_post_leaves_no_trace_in_the_blog_and_status_lists_it(new_course):
    post = "---\ndate: {}-03-01\ncategories: [{}]\nauthors: [{}]\n{}\n---\n# {}"
    blog = "meta, blog: {authors_profiles: true, pagination_per_page: 1},"
    people = {name: {"name": name, "description": "", "avatar": "a"} for name in ("ann", "walrus")}
    links = "links: [index.md, Walruses: [blog/posts/late/two.md]]"
    files = {
        "mkdocs.yml": SETTINGS.replace("search,", f"search, {blog}"),
        "docs/index.md": "[Soon](blog/posts/late/two.md), @ref(late)",
        "docs/blog/.authors.yml": str({"authors": people}),
        "docs/blog/posts/one.md": post.format(2024, "News", "ann", links, "One"),
        "docs/blog/posts/late/.meta.yml": "publish: 2999-01-01\nsolutions: false",
        "docs/blog/posts/late/two.md": post.format(2025, "News, Walrus", "walrus", "", "Walrus")
        + "\n\n!!! lemma {#late}\n    So.",
        "docs/blog/posts/draft.md": post.format(2026, "Walrus", "ann", "draft: true", "Walrus")
        + "\n\n[Exam](walrus.pdf)",
        "docs/blog/posts/walrus.pdf": "",
    }
    course = new_course(files)
    course.call("mkdocs build --strict")
    site = course.site()
    assert {x.removesuffix("index.html") for x in site if x.startswith("blog/")} == {
        f"blog/{x}"
        for x in ("", "2024/03/01/one/", "archive/2024/", "author/ann/", "category/news/")
    }
    assert [name for name, data in site.items() if b"alrus" in data] == []
    assert course.page().p.text == "Soon, Lemma 1 on a later page"
    assert course.call("coursepress status").splitlines()[1:] == [
        "docs/blog/posts/late/two.md  held back: the page, until 2999-01-01",
        "docs/blog/posts/late/two.md  held back: its answers",
    ]
    course.write({"docs/blog/posts/late/.meta.yml": "publish: ["})
    assert "blog/posts/late/.meta.yml" in course.call("coursepress status", status=1)


def test_exported_tags_have_titles_with_their_references_filled_in(new_course):
    page = "---\ntags: [proofs]\n---\n# After @ref(one)\n\n!!! lemma {#one}\n    So."
    settings = SETTINGS.replace("search,", "search, tags,")
    course = new_course({"mkdocs.yml": settings, "docs/x.md": page})
    course.call("mkdocs build --strict")
    assert json.loads(course.site()["tags.json"])["mappings"] == [
        {"item": {"url": "x/", "title": "After Lemma 1"}, "tags": ["proofs"]}
    ]


def test_each_language_has_its_own_pages_notebooks_and_handouts(new_course):
    languages = "[{locale: en, name: English, default: true}, {locale: fr, name: French}]"
    files = {"docs/x.md": "@example x", "docs/x.fr.md": "Voici.\n\n@example x"}
    files["mkdocs.yml"] = SETTINGS.replace("press]", f"press, i18n: {{languages: {languages}}}]")
    course = new_course(files | {"examples/x.py": "print(7)"})
    course.call("coursepress build --strict")
    assert (
        course.outputs("x") == course.outputs("fr/x") == course.outputs("fr/notebooks/x") == ["7"]
    )
    for page in ("fr/x", "fr/handouts"):
        targets = [
            (course.root / "site" / page / x["href"]).resolve()
            for x in course.page(page).select(".cp-link")
        ]
        assert len(targets) >= 2
        assert all(target.exists() and "/fr/" in f"{target}" for target in targets)
