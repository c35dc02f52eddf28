import pytest

from coursepress.document import maths, plotly


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\begin{split} a &= b \\[4pt] &= c \end{split}", "a = b = c"),
        (r"\begin{eqnarray*} a &=& b \end{eqnarray*}", "a = b"),
        (r"a \\ b", "a b"),
        (r"\vec x \overline y \widehat z \dot a", "x\u20d7y\u0304z\u0302a\u0307"),
        (r"a \tag{7}", "a (7)"),
        (r"a \tag{$*$}", "a (∗)"),
        (r"a \tag*{\dagger}", "a †"),
        (r"a \tag{é <$P_{1}$>}", "a (é <P₁>)"),
        (r"\mbox{if} x", "ifx"),
        (r"\newcommand{\R}{\mathbb{R}} \R^2", "ℝ²"),
        (r"\frac{a + b}{\sqrt{x_1}}", "(a + b)/√x₁"),
    ],
)
def test_tex_from_notebooks_is_understood(tex, text):
    assert maths.plain(maths.Typesetter().mathml(tex, display=True)) == text


def test_plotly_gets_unicode_for_tex_but_prices_and_data_stay():
    trace = {"type": "scatter3d", "name": "$5 or $10", "x": ["$a$"]}
    view = plotly.live_view(
        {"data": [trace], "layout": {"title": {"text": r"$\rho^2 + x_1$"}}}, ("a.py", 1)
    )
    assert view.title == "ρ² + x₁"
    assert '"name":"$5 or $10"' in view.json
    assert plotly.unicode_for_tex("Price ($) and cost ($)") == "Price ($) and cost ($)"
    assert '"x":["$a$"]' in view.json
