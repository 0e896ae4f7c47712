from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from tests.fake_secrets import made_up
from wideread.domain.secrets import MASK
from wideread.redaction import kingfisher
from wideread.redaction.redactor import Redactor


def test_known_values_are_masked_everywhere_unless_short(rules_cache):
    redactor = Redactor(rules_cache, known=["plain words", "short", ""])
    text = "xplain wordsx, short, plain words"
    assert redactor.redact(text) == redactor.scrub(text) == f"x{MASK}x, short, {MASK}"


def test_the_mask_is_never_found(rules_cache):
    assert Redactor(rules_cache, known=["REDACTED"]).find(f"a {MASK} b") == []


def test_version_follows_known_values_without_showing_them(rules_cache):
    first, second = made_up("google", 1), made_up("google", 2)
    version = Redactor(rules_cache, [first, second]).version
    assert version == Redactor(rules_cache, [second, first]).version
    assert version != Redactor(rules_cache, [first]).version
    assert first[4:12] not in version


def test_spans_are_sorted_and_merged(found):
    token, password = made_up("github"), made_up("password")
    assert found(f'secret = "{password}"\ntoken = "{token}"\n{token}') == [password, token, token]


@pytest.mark.parametrize("lead", ["İİİ ß", "日本語 🙂", "\udc80"])
def test_offsets_count_characters(found, lead):
    password = made_up("password")
    assert found(f'# {lead}\npassword = "{password}"') == [password]


def test_threads_share_a_redactor(redactor):
    redactor.warm_up()
    with ThreadPoolExecutor(4) as pool:
        masked = pool.map(redactor.redact, [f"é {made_up('github', seed)}" for seed in range(200)])
    assert set(masked) == {f"é {MASK}"}


def test_our_rules_still_run_without_kingfisher(rules_cache, monkeypatch):
    complete = Redactor(rules_cache)
    version = complete.version
    assert complete.degraded is None
    monkeypatch.setattr(kingfisher, "installed_version", lambda: None)
    monkeypatch.delattr(kingfisher, "find_secrets")
    reduced = Redactor(rules_cache)
    reduced.warm_up()
    assert reduced.redact(made_up("github")) == MASK
    assert "Kingfisher" in reduced.degraded
    assert reduced.version != version


def test_a_failed_scan_raises(redactor, monkeypatch):
    monkeypatch.setattr("kingfisher_sdk.Scanner.scan", Mock(side_effect=RuntimeError("broken")))
    with pytest.raises(RuntimeError):
        redactor.redact("anything")
