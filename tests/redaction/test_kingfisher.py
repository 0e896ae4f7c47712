"""What we rely on in the real Kingfisher. Read any failure here before changing its pinned version."""

import base64
import importlib.metadata
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock, Mock, call

import kingfisher_sdk
import pytest

import wideread
from tests.fake_secrets import made_up
from wideread.redaction import kingfisher


def scan(text, rules_cache):
    return {text[start:end] for start, end, _ in kingfisher.find_secrets(text, rules_cache)}


def run_python(code, rules_cache):
    setup = "import pathlib, sys\nfrom wideread.redaction.redactor import Redactor\n"
    setup += "redactor = Redactor(pathlib.Path(sys.argv[1]))\n"
    command = [sys.executable, "-c", setup + code, rules_cache]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    return result.returncode, result.stderr


@pytest.mark.parametrize("lead", ["", "é日本語🙂 ", "\ufeff ", "a\0" * 500 + " ", "\udc80 "], ids=range(5))
def test_offsets_count_characters(rules_cache, lead):
    token = made_up("stripe")
    assert scan(lead + token, rules_cache) == {token}


def test_every_occurrence_is_found_on_every_scan(rules_cache):
    text = f"{made_up('stripe')}\n" * 3
    assert [len(kingfisher.find_secrets(text, rules_cache)) for _ in range(2)] == [3, 3]


def test_invisible_findings_count(rules_cache):
    secret = made_up("aws-secret")
    assert secret in scan(
        f"aws_access_key_id = {made_up('aws')}\naws_secret_access_key = {secret}", rules_cache
    )


def test_allow_comments_are_ignored(rules_cache):
    token = made_up("stripe")
    assert scan(f"{token} # kingfisher:ignore gitleaks:allow", rules_cache) == {token}


def test_a_token_inside_base64_is_found(found):
    encoded = base64.b64encode(f"the value is {made_up('stripe')} ".encode()).decode()
    assert [piece.rstrip("=") for piece in found(f"data: {encoded}")] == [encoded.rstrip("=")]


def test_only_the_offline_scanner_is_used():
    sources = [path.read_text(encoding="utf-8") for path in Path(wideread.__file__).parent.rglob("*.py")]
    (adapter,) = [source for source in sources if "kingfisher_sdk" in source]
    assert set(re.findall(r"from kingfisher_sdk(.*)", adapter)) == {
        " import Scanner",
        " import Rules, Scanner",
    }
    assert not re.search(r"import kingfisher_sdk|validat|revo[kc]|_native", adapter, re.IGNORECASE)


def test_the_installed_version_is_read():
    assert kingfisher.installed_version() == importlib.metadata.version("kingfisher-secret-scanner")


def test_compiling_ahead_loads_the_rules_only_on_a_new_machine(rules_cache, tmp_path):
    scan("compiled by now", rules_cache)
    code = "from wideread.redaction import kingfisher\nkingfisher.compile_in_background(pathlib.Path(sys.argv[1]))\n"
    assert run_python(code + "assert 'kingfisher_sdk' not in sys.modules", rules_cache) == (0, "")
    assert run_python(code + "assert 'kingfisher_sdk' in sys.modules", tmp_path / "new") == (0, "")


def test_version_and_scrub_do_not_import_it(rules_cache):
    code = (
        "redactor.version, redactor.degraded, redactor.scrub('x')\nassert 'kingfisher_sdk' not in sys.modules"
    )
    assert run_python(code, rules_cache) == (0, "")


def test_a_process_may_exit_while_it_loads(rules_cache):
    assert run_python("redactor.warm_up()", rules_cache) == (0, "")


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_the_cache_folder_is_private_and_optional(tmp_path, monkeypatch):
    # Compiling the real rules for a fresh folder would take seconds.
    monkeypatch.setattr(kingfisher_sdk, "Rules", rules := Mock())
    monkeypatch.setattr(kingfisher_sdk, "Scanner", MagicMock())
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file" / "rules", tmp_path / "rules"):
        # The rules are loaded once, so each folder needs a copy of the module.
        runpy.run_path(kingfisher.__file__)["find_secrets"]("text", folder)
    assert rules.call_args_list == [call(cache=False), call(cache_dir=tmp_path / "rules")]
    assert (tmp_path / "rules").stat().st_mode & 0o777 == 0o700
