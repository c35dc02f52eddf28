"""A reference shows its target in place, and leads to it."""

import pytest
from playwright.sync_api import expect
from scratch import SETTINGS
from visitor import PHONE, barriers

TARGETS = r"""
# Targets

@example plots#line output
    A live line.

![A red square](square.svg){#square}

| Map | Width |
|---|---|
| lift | 3 |

Table: The maps {#maps}

!!! theorem "Novikoff" {#novikoff}
    It stops after $R^2$ steps.

!!! exercise "Count" {#count}
    How many?

    ??? solution
        Fourteen.

A line:

\begin{equation} y = mx \label{slope} \end{equation}

Here: @ref(plots#line), @ref(novikoff) and [@cover].
"""
SHOWN = {
    "plots#line": "A live line",
    "square": "A red square",
    "maps": "lift",
    "novikoff": "It stops",
    "count": "How many?",
    "slope": "(1)",
}
FILES = {
    "mkdocs.yml": SETTINGS.replace("coursepress", "{coursepress: {bibliography: a.bib}}"),
    "a.bib": "@book{cover, author={Cover, T.}, title={Counting}, year=1965}",
    "examples/plots.py": """
        # %% line
        import plotly.graph_objects as go

        go.Figure(go.Scatter(y=[1, 2])).show()
    """,
    "docs/deep/er/targets.md": TARGETS,
    "docs/deep/er/square.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90">'
    '<path d="M0 0h90v90H0z" fill="red"/></svg>',
    "docs/index.md": "# Home\n\n" + "\n\n".join(f"@ref({label})" for label in SHOWN),
}
REPEATED_IDS = """[...document.querySelectorAll('[id]')].map(x => x.id)
    .filter((id, index, ids) => ids.indexOf(id) !== index)"""


@pytest.fixture(scope="module")
def site(new_course):
    course = new_course(FILES)
    course.call("mkdocs build --strict")
    return course.root / "site"


def test_pointing_shows_each_kind_of_target_from_another_page(visitor, site):
    page = visitor.open(visitor.serve(site), viewport={"width": 700, "height": 600})
    preview, images = page.get_by_role("tooltip"), 0
    for link, text in zip(page.locator("a.cp-ref").all(), SHOWN.values(), strict=True):
        link.hover()
        expect(preview).to_contain_text(text)
        expect(preview).to_be_in_viewport(ratio=1)
        assert preview.evaluate("x => x.scrollHeight - x.clientHeight") <= 1
        assert "Fourteen" not in preview.text_content()
        for image in preview.locator("img").all():
            images += image.evaluate("image => image.decode().then(() => 1)")
        page.keyboard.press("Escape")
        assert preview.count() == 0
    assert images == 2
    assert sum(url.endswith("/targets/") for url in visitor.requests) == 1
    link.click()
    expect(page.locator(".cp-maths:has(:target), .cp-maths:target")).to_be_in_viewport()


def test_the_focus_shows_a_target_on_the_same_page_and_enter_follows_it(visitor, site):
    page = visitor.open(visitor.serve(site) + "deep/er/targets/")
    preview = page.get_by_role("tooltip")
    page.locator("a.cp-ref").first.focus()
    for text in ["A live line", "It stops", "Cover, T. (1965). Counting."]:
        expect(preview).to_contain_text(text)
        expect(preview).to_be_in_viewport(ratio=1)
        assert page.evaluate(REPEATED_IDS) == []
        page.keyboard.press("Enter" if "Cover" in text else "Tab")
    expect(page.locator("#cite-cover:target")).to_be_in_viewport()
    assert preview.count() == 0


def test_a_preview_stays_while_it_is_pointed_at(visitor, site):
    page = visitor.open(visitor.serve(site))
    take_over_clock(page)
    preview = page.get_by_role("tooltip")
    page.locator("a.cp-ref", has_text="Theorem").hover()
    expect(preview).to_be_visible()
    preview.hover()
    page.clock.run_for(1000)
    assert preview.locator("math").is_visible()
    page.mouse.move(5, 500)
    page.clock.run_for(1000)
    assert preview.count() == 0
    page.clock.resume()
    page.locator("a.cp-ref", has_text="Table").hover()
    expect(preview).to_be_visible()
    assert barriers(page, "#cp-preview") == []


def take_over_clock(page):
    page.clock.install()
    page.reload()  # or the theme could not cancel the real timers that it has set


def test_a_tap_only_follows_the_link(visitor, site):
    page = visitor.open(visitor.serve(site) + "deep/er/targets/", **PHONE)
    take_over_clock(page)
    page.locator("a.cp-ref", has_text="Theorem").tap()
    page.clock.run_for(1000)
    expect(page.locator(":target")).to_contain_text("Novikoff")
    assert page.get_by_role("tooltip").count() == 0


def test_from_disk_a_reference_to_another_page_is_a_plain_link(visitor, site):
    page = visitor.open((site / "index.html").as_uri())
    take_over_clock(page)
    page.locator("a.cp-ref").first.hover()
    page.clock.run_for(1000)
    assert page.get_by_role("tooltip").count() == 0
    assert not [url for url in visitor.requests if "targets" in url]
