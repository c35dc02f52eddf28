"""Warnings about what pages load from other hosts."""

from scratch import SETTINGS

from coursepress.render import hosts


def test_each_address_is_a_warning_where_it_comes_from(new_course):
    settings = "site_url: https://example.org/\nextra_javascript: [https://example.org/x.js]"
    page = "![y](//example.org/y.png) and [a link](https://example.org/z.png)"
    course = new_course({"mkdocs.yml": SETTINGS + settings, "docs/b.md": page})
    log = course.call("mkdocs build --strict", status=1)
    assert "mkdocs.yml: https://example.org/x.js needs the network" in log
    assert "docs/b.md: //example.org/y.png needs the network" in log
    assert log.count("needs the network") == 2


def test_an_image_that_a_cell_displays_is_a_warning_at_the_cell(caplog):
    html = hosts.with_cell_marked('<img src="//example.org/y.png">', ("examples/é a.py", 4))
    hosts.OtherHosts().check("docs/b.md", html, html)
    assert caplog.messages[0].startswith("examples/é a.py:4: //example.org/y.png needs")
