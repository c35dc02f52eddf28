import socket

import pytest

from coursepress.faults import CourseError
from coursepress.render import npm


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def test_what_is_cached_is_made_again_only_for_other_inputs_or_after_damage():
    made = []

    def make(folder):
        made.append((folder / "a.js").write_text("text"))

    file = npm.cached("thing", make, 1)["a.js"]
    assert (npm.cached("thing", make, 1), len(made)) == ({"a.js": file}, 1)
    file.write_text("")
    assert npm.cached("thing", make, 1)["a.js"].read_text() == "text"
    npm.cached("thing", make, 2)
    assert len(made) == 3


def test_missing_npm_is_a_fault_that_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CourseError, match=r"A deck needs npm, once\. Install Node\.js"):
        npm.fetched({"crelt": "1.0.7"}, "A deck").__enter__()


def test_a_registry_that_does_not_answer_is_a_fault(tmp_path, monkeypatch):
    with socket.socket() as closed:  # it holds a port, and does not listen
        closed.bind(("127.0.0.1", 0))
        settings = {"registry": f"http://127.0.0.1:{closed.getsockname()[1]}", "fetch_retries": "0"}
        for name, value in (settings | {"cache": str(tmp_path), "noproxy": "127.0.0.1"}).items():
            monkeypatch.setenv(f"npm_config_{name}", value)
        with pytest.raises(CourseError, match=r"(?s)A deck needs the network.*ECONNREFUSED"):
            npm.fetched({"crelt": "1.0.7"}, "A deck").__enter__()
