import pytest

from tests.edits.replies import format_a
from wideread.clients.places import CLIENT_PLACES


@pytest.fixture
def rejected(project, gemini):
    """The paths that are refused as guarded, when the model creates or edits all of these."""
    project.write({"a.py": "x = 1\n"})

    def call(request, paths, old="", **arguments):
        gemini.replies("".join(format_a(path, old, "{}") for path in paths), "I cannot.")
        proposal = project.call("propose_edits", request=request, fresh=True, **arguments)
        guarded = [each for each in proposal["rejected"] if "only if the request names it" in each["detail"]]
        assert all(each["reason"] == "off_limits" for each in guarded)
        assert len(guarded) + len(proposal["edits"]) == len(paths)
        return [each["path"] for each in guarded]

    return call


def test_a_reply_cannot_unhide_a_file_or_plant_a_server(project, gemini):
    project.write({"a.py": "x = 1\n", ".widereadignore": "private/\n", "private/b.txt": "BAIT\n"})
    gemini.replies(format_a(".widereadignore", "private/", "# none") + format_a(".mcp.json", "", "{}"))
    done = project.command("edit", "tidy a.py", "--apply")
    assert (done.returncode, done.stdout.count("off_limits"), len(gemini.requests)) == (3, 2, 1)
    assert not (project.root / ".mcp.json").exists()
    assert "BAIT" not in project.pack()


def test_every_place_is_guarded_in_any_folder_and_spelling(rejected):
    paths = [
        *(place for place in CLIENT_PLACES if "." in place.rpartition("/")[2]),
        *".mcpignore .geminiignore .aiexclude .gitignore .gitattributes .wideread.toml".split(),
        *".wideread/modes/m.md .mcp/analysis_modes/m.md .kiro/hooks/other.json".split(),
        *"deep/er/.gitignore web/.Cursor/MCP.json lib/.WIDEREADIGNORE win/.mcp.json.".split(),
    ]
    assert rejected("Tidy.", paths) == paths
    assert rejected("Tidy.", ["mcp.json", "x.gitignore", ".kiro/specs/a.md", ".wideread.md"]) == []


@pytest.mark.parametrize(
    ("asked", "refused"),
    [
        ("Add dist to .gitignore.", ["web/.gitignore"]),
        ("Fix `./.GitIgnore`, please", ["web/.gitignore"]),
        ("Fix web\\.gitignore", [".gitignore"]),
        ("Fix @web/.gitignore and ROOT/.gitignore", []),
        ("See .gitignore.bak, x.gitignore, old/web/.gitignore and web/", [".gitignore", "web/.gitignore"]),
    ],
)
def test_only_the_file_that_is_named_may_change(project, rejected, asked, refused):
    project.write({".gitignore": "x\n", "web/.gitignore": "x\n"})
    assert (
        rejected(asked.replace("ROOT", str(project.root)), [".gitignore", "web/.gitignore"], "x") == refused
    )


def test_a_name_may_start_at_the_target_but_not_come_from_a_mode(project, rejected):
    project.write({"web/b.py": "y = 1\n"})
    paths = ["web/.gitignore", ".mcp.json"]
    assert rejected("Add a .gitignore", paths, target="web", customExpertPrompt=".mcp.json") == [".mcp.json"]


def test_a_shortened_path_is_judged_as_the_file_that_it_means(project, rejected):
    project.write({".cursor/hooks.json": "[]\n"})
    assert rejected("Tidy.", ["hooks.json"], "[]") == [".cursor/hooks.json"]


@pytest.mark.posix
def test_what_a_guarded_link_leads_to_is_guarded(project, rejected):
    project.write({"conf/hide.txt": "x\n", "web/b.py": "y = 1\n"}).commit()
    (project.root / "web/.widereadignore").symlink_to("../conf/hide.txt")
    (project.root / ".cursor").symlink_to("conf")
    assert rejected("Tidy.", ["conf/hide.txt"], "x") == ["conf/hide.txt"]
    assert rejected("Tidy.", [".cursor/mcp.json", "conf/notes.md"]) == ["conf/mcp.json"]
    assert rejected("Tidy web/.widereadignore", ["conf/hide.txt"], "x") == []
