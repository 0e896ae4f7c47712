import json
import os
import zipfile

import pytest

from tests.fake_osv import record
from tests.features.dependencies.lookups.asking import PAD, find, ids, save
from wideread.domain.errors import Cancelled
from wideread.domain.progress import Progress
from wideread.features.dependencies.advisories import folder as indexing
from wideread.settings import load_settings

OTHER = ("npm", "other", "1.0.0")


def dump(file, *records):
    file.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for each in records:
            archive.writestr(f"{each['id']}.json", json.dumps(each))


def test_dumps_are_read_offline_and_once(folder, monkeypatch):
    dump(folder / "npm" / "all.zip", record("A-1"))
    (folder / "npm" / "modified_id.csv").write_text("2026-01-01T00:00:00Z,A-1\n")
    assert ids(find(PAD)) == ["A-1"]
    monkeypatch.setattr(indexing, "read_file", None)
    looked = find(PAD, OTHER)
    assert (ids(looked), ids(looked, OTHER), looked.unchecked) == (["A-1"], [], {})


def test_a_change_to_the_folder_shows_and_the_newer_copy_of_a_record_wins(folder):
    dump(folder / "all.zip", record("A-1"), record("A-2"))
    assert ids(find(PAD)) == ["A-1", "A-2"]
    save(folder, {"id": "A-1", "modified": "2026-05-01T00:00:00Z", "withdrawn": "2026-05-01T00:00:00Z"})
    save(folder, record("A-2", events="introduced:5.0.0", modified="2020-01-01T00:00:00Z"))
    assert ids(find(PAD)) == ["A-2"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_and_lists_are_read(folder, encoding):
    (folder / "all.json").write_bytes(json.dumps([record("A-1"), record("A-2")]).encode(encoding))
    assert ids(find(PAD)) == ["A-1", "A-2"]


def test_an_empty_or_missing_folder_is_not_clean(folder):
    assert "no records for npm" in find(PAD).unchecked[PAD]
    folder.rmdir()
    assert "does not exist" in find(PAD).unchecked[PAD]


def test_a_record_shared_with_another_ecosystem_does_not_cover_it(folder):
    shared = record("A-2")
    shared["affected"] += record("A-2", "pad", ecosystem="PyPI")["affected"]
    save(folder, record("A-1"), shared)
    pad, flask = ("PyPI", "pad", "1.0"), ("PyPI", "flask", "1.0")
    looked = find(PAD, pad, flask)
    assert set(looked.found) == {PAD, pad}
    assert looked.unchecked == dict.fromkeys([pad, flask], "WIDEREAD_OSV_DIR has no records for PyPI")


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("cut.json", b'{"id": "A-2", "affe'),
        ("empty.json", b""),
        ("deep.json", b"[" * 100_000),
        ("other.json", b'{"name": "x"}'),
        ("bare.json", b'{"id": "A-2"}'),
        ("shape.json", b'{"id": "A-2", "modified": "2026", "affected": "all"}'),
        ("nameless.json", json.dumps(record("A-2", "")).encode()),
        ("all.zip", b"PK\x03\x04"),
        ("all.tar.gz", b"\x1f\x8b"),
        ("PYSEC-2020-1.yaml", b"id: PYSEC-2020-1"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_and_the_rest_still_matches(folder, name, data):
    save(folder, record("A-1"))
    (folder / name).write_bytes(data)
    for looked in (find(PAD, OTHER), find(PAD, OTHER)):
        assert ids(looked) == ["A-1"]
        assert OTHER not in looked.found
        assert name in looked.unchecked[OTHER]


def test_a_damaged_or_unwritable_index_is_done_without(folder, monkeypatch):
    save(folder, record("A-1"))
    find(PAD)
    (index,) = load_settings(os.environ).cache_dir.glob("osv-*.db")
    index.write_bytes(b"junk" * 500)
    assert ids(find(PAD)) == ["A-1"]
    monkeypatch.setenv("WIDEREAD_HOME", str(index))
    assert ids(find(PAD)) == ["A-1"]


def test_a_cancelled_reading_leaves_no_partial_index(folder):
    save(folder, record("A-1"))
    progress = Progress(lambda _: progress.cancel())
    with pytest.raises(Cancelled):
        find(PAD, progress=progress)
    assert ids(find(PAD)) == ["A-1"]
