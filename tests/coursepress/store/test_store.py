import os

import pytest

from coursepress.store import fingerprints, hashes
from coursepress.store.store import SPARE, Store


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], bytes.swapcase])
def test_a_damaged_entry_reads_as_missing_and_can_be_replaced(tmp_path, damage):
    store, file = Store(tmp_path), tmp_path / "kind/key"
    store.put("kind", "key", b"value")
    file.write_bytes(damage(file.read_bytes()))
    assert store.get("kind", "key") is None
    store.put("kind", "key", b"value")
    assert store.get("kind", "key") == b"value"


def test_endless_edits_keep_what_is_used_and_a_few_recent_entries(tmp_path):
    Store(tmp_path).put("kind", "steady", b"kept")
    for edit in range(50):
        store = Store(tmp_path)
        assert store.get("kind", "steady") == b"kept"
        store.put("kind", str(edit), b"")
        os.utime(tmp_path / "kind" / str(edit), (edit, edit))
        store.prune()
    assert set(os.listdir(tmp_path / "kind")) == {"steady", *map(str, range(49 - SPARE, 50))}


def test_a_large_file_that_keeps_its_size_and_time_is_hashed_again(tmp_path, monkeypatch):
    monkeypatch.setattr(hashes, "SETTLED", 0)
    file, known = tmp_path / "data", hashes.FileHashes(Store(tmp_path / "store"))
    file.write_bytes(b"a" * hashes.LARGE)
    before, stat = known.digest(str(file)), file.stat()
    while file.stat().st_ctime_ns == stat.st_ctime_ns:  # the clock of a file system is coarse
        file.write_bytes(b"b" * hashes.LARGE)
    os.utime(file, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert known.digest(str(file)) == fingerprints.content(file) != before


def test_courses_share_what_is_the_same_in_all_unless_the_user_cannot_keep_it(
    tmp_path, monkeypatch
):
    (tmp_path / "a file").touch()
    for cache, expected in [("cache", [b"a", b"a"]), ("a file", [b"a", b"b"])]:
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / cache))
        stores = {name: Store(tmp_path / name).shared for name in "ab"}
        assert [x.get_or_make("kind", name.encode) for name, x in stores.items()] == expected
