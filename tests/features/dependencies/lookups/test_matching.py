import json
import random

import pytest

from tests.fake_osv import record
from tests.features.dependencies.lookups.asking import PAD, SAMPLES, find, ids, load, needs_samples, save
from wideread.features.dependencies.advisories.merging import base_score, rate

CRITICAL = [{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]
TWO_RANGES = "introduced:1.0.0 fixed:1.5.0 introduced:2.0.0 fixed:2.3.0"


@needs_samples
@pytest.mark.parametrize("source", ["folder", "service"])
def test_the_sample_lockfiles_give_exactly_the_known_matches(source, osv, monkeypatch):
    osv.records = [load(file) for file in (SAMPLES / "osv").glob("*.json")]
    if source == "folder":
        monkeypatch.setenv("WIDEREAD_OSV_DIR", str(SAMPLES / "osv"))
    rows = [
        (file.parent.name, tuple(pin))
        for file in SAMPLES.glob("lockfiles/*/expected.json")
        for pin in load(file)["packages"]
        if pin[1] != "stdlib"
    ]
    found = find(*(pin for _, pin in rows)).found
    known = {each["id"] for each in osv.records}
    matches = [
        [case, pin[0], pin[1].lower(), pin[2], sorted({advisory.id, *advisory.aliases} & known)]
        for case, pin in rows
        for advisory in found.get(pin, ())
    ]
    assert sorted(matches) == sorted(load(SAMPLES / "osv-matches.json")["matches"])
    assert bool(osv.requests) == (source == "service")


@pytest.mark.parametrize(
    ("events", "version", "fixes"),
    [
        (TWO_RANGES, "0.9.0", []),
        (TWO_RANGES, "1.0.0", ["1.5.0"]),
        (TWO_RANGES, "1.5.0-rc.1", ["1.5.0"]),
        (TWO_RANGES, "1.5.0", []),
        (TWO_RANGES, "2.1.0", ["2.3.0"]),
        ("fixed:2.3.0 introduced:2.0.0 fixed:1.5.0 introduced:1.0.0", "1.2.0", ["1.5.0"]),
        ("introduced:0 fixed:1.0.0 introduced:1.0.0 fixed:2.0.0", "1.0.0", ["2.0.0"]),
        ("introduced:0 last_affected:1.0.0", "1.0.0", [None]),
        ("introduced:0 last_affected:1.0.0", "1.0.1", []),
        ("last_affected:1.0.0 introduced:1.0.0", "1.0.0", [None]),
        ("introduced:0", "0.0.0-alpha", [None]),
        ("introduced:0 limit:2.0.0", "2.0.0", []),
        ("introduced:0 limit:2.0.0 limit:*", "2.0.0", [None]),
        ("introduced:junk fixed:2.0.0", "3.0.0", []),
    ],
)
def test_ranges(folder, events, version, fixes):
    save(folder, record("A-1", events=events))
    pin = ("npm", "left-pad", version)
    looked = find(pin)
    assert [advisory.fix_version for advisory in looked.found[pin]] == fixes
    assert not looked.unchecked


@pytest.mark.parametrize("events", ["introduced:0 fixed:junk", "fixed:2.0.0", "introduced:0 fixd:0.1.0"])
def test_a_range_that_cannot_be_read_is_not_clean(folder, events):
    save(folder, record("A-1", events=events))
    looked = find(PAD)
    assert not looked.found
    assert "A-1" in looked.unchecked[PAD]


def test_a_version_that_cannot_be_ordered_is_never_safe(folder):
    listed = record("A-1", "pytz", ecosystem="PyPI")
    listed["affected"][0]["versions"] = ["2004d"]
    save(folder, listed)
    pins = [("PyPI", "pytz", version) for version in ("2004d", "2005e", None, ">=1")]
    looked = find(*pins)
    assert list(looked.found) == pins[:1]
    assert set(looked.unchecked) == set(pins)


@pytest.mark.parametrize(
    ("ecosystem", "listed", "pin"),
    [
        ("PyPI", "Zope.Interface", ("zope_interface", "1.2")),
        ("Packagist", "acme/http", ("Acme/HTTP", "v1.2")),
        ("Go", "example.com/m", ("example.com/m", "v1.2.0")),
        ("Maven", "org.acme:core", ("org.acme:core", "1.2.Final")),
    ],
)
def test_other_spellings_of_a_name_or_version_match(folder, ecosystem, listed, pin):
    save(folder, record("A-1", listed, "introduced:1.2.0 fixed:1.3.0", ecosystem))
    assert ids(find((ecosystem, *pin)), (ecosystem, *pin)) == ["A-1"]


def test_aliases_merge_through_each_other_and_the_worst_comes_first(folder):
    save(
        folder,
        record("A-1", aliases=["CVE-1"], severity=CRITICAL),
        record("B-1", aliases=["CVE-2"]),
        record("GHSA-1", events="introduced:0 fixed:2.0.1", aliases=["CVE-1", "CVE-2"]),
        record("A-2", related=["A-1"], database_specific={"severity": "MODERATE"}),
        record("A-3", severity=[{"type": "CVSS_V4", "score": "CVSS:4.0/AV:N"}]),
        record("A-4", withdrawn="2026-02-01T00:00:00Z"),
        record("A-0", database_specific={"informational": "unmaintained"}),
    )
    advisories = find(PAD).found[PAD]
    assert [(it.id, it.aliases, it.severity, it.fix_version) for it in advisories] == [
        ("GHSA-1", ("A-1", "B-1", "CVE-1", "CVE-2"), "critical", "2.0.1"),
        ("A-2", (), "medium", "2.0.0"),
        ("A-3", (), "unknown", "2.0.0"),
        ("A-0", (), "info", "2.0.0"),
    ]
    assert advisories[0].link == "https://osv.dev/vulnerability/GHSA-1"


def test_a_notice_does_not_hide_a_rated_alias(folder):
    notice = record("A-1", aliases=["B-1"], database_specific={"informational": "unsound"})
    save(folder, notice, record("B-1", severity=CRITICAL))
    assert [advisory.severity for advisory in find(PAD).found[PAD]] == ["critical"]


@pytest.mark.parametrize(
    ("metrics", "score"),
    [
        ("AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:H/A:H", 10.0),
        ("AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", 6.1),
        ("AV:L/AC:L/PR:L/UI:N/S:U/C:H/I:H/A:H/E:P", 7.8),
        ("AV:N/AC:H/PR:N/UI:N/S:U/C:L/I:N/A:N", 3.7),
        ("AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:N", 0.0),
        ("AV:N/AC:L", None),
    ],
)
def test_cvss_scores(metrics, score):
    assert base_score(f"CVSS:3.1/{metrics}") == score


V4 = "CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:{}/VI:{}/VA:{}/SC:N/SI:N/SA:N"
V2 = "AV:N/AC:L/Au:N/C:P/I:N/A:N"


@pytest.mark.parametrize(
    ("vectors", "labels", "rating"),
    [
        ([V4.format(*"HHH")], ["HIGH"], ("critical", 9.3)),
        ([V4.format(*"NNH")], [], ("high", 8.7)),
        ([V4.format(*"LNN")], [], ("medium", 6.9)),
        (["CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H", V4.format(*"HHH")], [], ("critical", 9.3)),
        ([V2], [], ("medium", 5.0)),
        ([V2], ["HIGH"], ("high", None)),
        (["", "9.8", "CVSS:5.0/AV:N", "CVSS:3.1", V4.format(*"???")], [], ("unknown", None)),
    ],
)
def test_every_version_of_cvss_is_scored(vectors, labels, rating):
    assert rate(vectors, labels) == rating


def test_a_records_text_is_made_short_and_printable(folder):
    save(folder, record("A-1", summary="a\x1b[2J\nb\u202e" + "c" * 9000, aliases=["x](y)", "CVE-1"]))
    (advisory,) = find(PAD).found[PAD]
    assert advisory.summary.isprintable()
    assert len(advisory.summary) == 200
    assert advisory.aliases == ("CVE-1",)


def test_any_damage_to_a_record_gives_an_answer(folder):
    chance = random.Random(3)

    def damaged(value):
        if chance.random() < 0.06:
            return chance.choice([None, 1, "", "x", [], {}, [None], {"a": 1}, "\ud800"])
        if isinstance(value, dict):
            return {key: damaged(item) for key, item in value.items()}
        return [damaged(item) for item in value] if isinstance(value, list) else value

    whole = record("A-1", events=TWO_RANGES, severity=CRITICAL, database_specific={"severity": "LOW"})
    for number in range(400):
        (folder / f"{number}.json").write_text(json.dumps(damaged(whole | {"id": f"A-{number}"})))
    looked = find(PAD)
    assert looked.found[PAD]
    assert "cannot be read" in looked.unchecked[PAD]
