import json

import pytest

from tests.fake_secrets import made_up
from tests.project import stored_bytes
from wideread.features.modes.create import TOOL
from wideread.toolkit.modes import BUILT_IN, mode_prompt

PATH = ".wideread/modes/money.md"


def test_a_saved_mode_is_usable_by_name_and_can_be_undone(shop, create, gemini):
    gemini.replies("You round.")
    result = create(withAi=True, projectPath="shop", saveAs="money")
    assert (result["savedPath"], result["replaced"]) == (PATH, False)
    assert mode_prompt("money", shop.root) == "You round."
    shop.call("undo", id=result["id"])
    assert not (shop.root / ".wideread").exists()


def test_replacing_is_reported_and_undone_byte_for_byte(shop, create):
    old = "By hand.\r\n".encode("utf-16")
    shop.write({PATH: old})
    result = create(saveAs="money")
    assert result["replaced"] is True
    assert f"wideread undo {result['id']}" in result["receipt"]["notes"][0]
    assert create(saveAs="money")["replaced"] is False
    shop.call("undo", id=result["id"])
    assert (shop.root / PATH).read_bytes() == old


def test_a_file_with_a_secret_is_not_copied_into_the_store(shop, refused):
    shop.write({PATH: f"Log in with {made_up('github')}"})
    assert "seems to hold a secret" in refused(saveAs="money")["message"]
    assert made_up("github") in mode_prompt("money", shop.root)
    assert made_up("github").encode() not in stored_bytes()


@pytest.mark.parametrize(
    "name", ["../a", "a/b", "a\\b", "a.md", "a\n", "a" * 65, "security", "Review", "custom:a"]
)
def test_a_bad_name_is_refused_before_the_model_is_paid(shop, refused, gemini, name):
    assert refused(withAi=True, saveAs=name)["code"] == "VALIDATION_ERROR"
    assert gemini.requests == []
    assert not (shop.root / ".wideread").exists()


@pytest.mark.parametrize("link", [".wideread", ".wideread/modes", PATH])
def test_nothing_is_written_through_a_link(shop, refused, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (shop.root / link).parent.mkdir(parents=True, exist_ok=True)
    (shop.root / link).symlink_to(outside / "a.md" if link == PATH else outside)
    assert "symbolic link" in refused(saveAs="money")["message"]
    assert list(outside.iterdir()) == []


@pytest.mark.parametrize(
    ("files", "hint", "cause"),
    [
        ({".wideread": "A file."}, "A", ".wideread is not a folder"),
        ({".mcpignore": ".wideread"}, "A", "an ignore file hides it"),
        ({}, "é" * 150_000, "a saved one may have 200,000"),
        ({}, "a\0b", "NUL"),
    ],
    ids=["file", "hidden", "large", "binary"],
)
def test_a_mode_that_could_not_be_read_back_is_not_saved(shop, refused, files, hint, cause):
    shop.write(files)
    assert cause in refused(expertiseHint=hint, saveAs="money")["message"]


def test_only_saving_counts_as_a_write():
    asked = [{}, {"saveAs": "a"}, {"saveAs": "a", "dryRun": True}]
    requests = [TOOL.request.model_validate({"expertiseHint": "A", **each}) for each in asked]
    assert list(map(TOOL.writes, requests)) == [False, True, False]


def test_create_list_delete_and_undo_on_the_command_line(shop):
    shop.write({".mcp/analysis_modes/old.md": f"# Old \x1b[2J {made_up('github')}\nMore."})
    options = ["--save-as", "money", "--return-format", "prompt_only"]
    assert shop.command("mode", "create", "-", *options, input="Count *cents*.").stdout == "Count *cents*.\n"

    rows = [row.split(maxsplit=1) for row in shop.command("mode", "list").stdout.splitlines()]
    assert [name for name, _ in rows] == [*BUILT_IN, "money", "custom:old"]
    assert rows[-1][1] == r"Old \x1b[2J [REDACTED] (.mcp/analysis_modes/old.md)"

    deleted = json.loads(shop.command("mode", "delete", "money", "--json").stdout)
    assert deleted["deletedPath"] == PATH
    assert not (shop.root / PATH).exists()
    shop.call("undo", id=deleted["id"])
    assert mode_prompt("money", shop.root) == "Count *cents*."


@pytest.mark.parametrize(("name", "cause"), [("review", "built in"), ("../../docs/a", "There is no mode")])
def test_only_a_saved_mode_can_be_deleted(shop, name, cause):
    ran = shop.write({PATH: "A."}).command("mode", "delete", name)
    assert (ran.returncode, cause in ran.stderr) == (2, True)
    assert (shop.root / "docs/a.md").exists()
