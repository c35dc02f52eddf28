import pytest

from coursepress.read.imports import Imports, as_python


@pytest.mark.parametrize(
    ("cell", "script"),
    [
        ("x = (7\n% 2)", "x = (7\n% 2)"),
        ("if x:\n    !ls\nlen?", "if x:\n    pass  # !ls\npass  # len?"),
    ],
)
def test_magics_become_comments(cell, script):
    assert as_python(cell)[0] == script


def test_a_cell_magic_is_not_python():
    assert as_python("%%html\n<b>bold</b>") is None


def test_imports_are_found_at_any_depth_unless_they_are_only_for_types():
    source = (
        "if TYPE_CHECKING:\n    import keras\nelse:\n    import a\ndef f():\n    from b import c"
    )
    assert Imports().follow([source], []).libraries == {"a", "b.c"}
