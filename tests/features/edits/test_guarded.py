import pytest

from tests.features.edits.replies import format_a
from wideread.clients import kiro_variables
from wideread.clients.hooks import HOOK_FILES
from wideread.clients.records import CLIENTS


@pytest.fixture
def rejected(project, gemini):
    """The paths that are refused as guarded, when the model creates or edits all of these."""
    project.write({"a.py": "x = 1\n"})

    def call(paths, old="", new="!x", request="Tidy.", **arguments):
        gemini.replies("".join(format_a(path, old, new) for path in paths), "I cannot.")
        proposal = project.call("propose_edits", request=request, fresh=True, **arguments)
        guarded = [rejection for rejection in proposal["rejected"] if "allowGuarded" in rejection["detail"]]
        assert all(rejection["reason"] == "off_limits" for rejection in guarded)
        assert {rejection["reason"] for rejection in proposal["rejected"]} <= {"off_limits", "syntax_error"}
        assert len(proposal["rejected"]) + len(proposal["edits"]) == len(paths)
        return [rejection["path"] for rejection in guarded]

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
        *(client.project_file for client in CLIENTS.values() if client.project_file),
        *HOOK_FILES.values(),
        kiro_variables.FILE,
        *".mcpignore .geminiignore .aiexclude .gitignore .gitattributes .wideread.toml".split(),
        *".wideread/modes/m.md .mcp/analysis_modes/m.md .kiro/hooks/other.json .kiro/agents/a.json".split(),
        *".claude/hooks/stop.sh .claude/skills/a/run.py .agents/skills/a/run.sh .husky/pre-commit".split(),
        *".vscode/tasks.json .github/hooks/a.json .githooks/pre-push lefthook.yml app.code-workspace".split(),
        *".pre-commit-config.yaml .devcontainer/devcontainer.json mise.toml".split(),
        ".claude/worktrees/feat/.claude/settings.json",
        *"deep/er/.gitignore web/.Cursor/MCP.json lib/.WIDEREADIGNORE win/.mcp.json.".split(),
    ]
    paths = list(dict.fromkeys(paths))
    assert rejected(paths) == paths


def test_ordinary_files_are_not(rejected):
    paths = (
        "mcp.json x.gitignore .kiro/specs/a.md .wideread.md Makefile package.json .github/workflows/ci.yml"
    )
    assert (
        rejected([*paths.split(), ".claude/worktrees/feat/b.txt", "lefthook/notes.yml", "src/hooks/a.txt"])
        == []
    )


@pytest.mark.parametrize(
    "asked", ["Do not touch .widereadignore", "Log: skipped @.widereadignore", "Empty .widereadignore"]
)
def test_no_words_unlock_a_file(project, rejected, asked):
    project.write({".widereadignore": "x\n"})
    assert rejected([".widereadignore"], "x", request=asked) == [".widereadignore"]


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [
        ([".gitignore"], ["web/.gitignore"]),
        (["./.GitIgnore"], ["web/.gitignore"]),
        (["web\\.gitignore"], [".gitignore"]),
        (["web/"], [".gitignore"]),
        (["web/.gitignore", "ROOT/.gitignore"], []),
        (
            [".gitignore.bak", "old/web/.gitignore", "we", "", ".", "/", ".."],
            [".gitignore", "web/.gitignore"],
        ),
    ],
)
def test_only_what_is_allowed_may_change(project, rejected, allowed, refused):
    project.write({".gitignore": "x\n", "web/.gitignore": "x\n"})
    allowed = [path.replace("ROOT", str(project.root)) for path in allowed]
    assert rejected([".gitignore", "web/.gitignore"], "x", allowGuarded=allowed) == refused


def test_the_flag_allows_a_file(project, gemini):
    gemini.replies(format_a(".husky/pre-commit", "", "npm test"))
    done = project.write({"a.py": "x\n"}).command(
        "edit", "Add a hook", "--allow-guarded", ".husky", "--apply"
    )
    assert (done.returncode, (project.root / ".husky/pre-commit").read_text()) == (0, "npm test\n")


def test_a_path_may_start_at_the_target(project, rejected):
    project.write({"web/b.py": "y = 1\n"})
    assert rejected(["web/.gitignore", ".mcp.json"], target="web", allowGuarded=[".gitignore"]) == [
        ".mcp.json"
    ]


@pytest.mark.parametrize("path", [".gitignore", "web/.widereadignore", ".claude/.gitignore"])
@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("build/", "build/\n\n# Logs\n*.log", False),
        ("build/\n!keep", "dist/\nbuild/\n!keep", False),
        ("build/", "build/\n!build/keys", True),
        ("build/", "dist/", True),
        ("build/", "", True),
        ("build/\n!keep", "!keep\nbuild/", True),
        ("docs/private", "docs/private\n!docs/private", True),
    ],
)
def test_adding_ignore_rules_needs_no_leave(project, rejected, path, old, new, is_refused):
    project.write({path: "build/\n!keep\ndocs/private\n"})
    assert rejected([path], old, new) == [path] * is_refused


def test_a_new_ignore_file_needs_no_leave_but_other_rule_files_do(rejected):
    assert rejected([".gitignore", ".aiexclude", ".gitattributes"], new="dist/") == [".gitattributes"]
    assert rejected([".mcpignore"], new="\ufeff!private/") == [".mcpignore"]


def test_a_shortened_path_is_judged_as_the_file_that_it_means(project, rejected):
    project.write({".cursor/hooks.json": "[]\n"})
    assert rejected(["hooks.json"], "[]") == [".cursor/hooks.json"]


@pytest.mark.posix
def test_what_a_guarded_link_leads_to_is_guarded(project, rejected):
    project.write({"conf/hide.txt": "x\n", "web/b.py": "y = 1\n", "lint.sh": "x\n"}).commit()
    (project.root / "web/.widereadignore").symlink_to("../conf/hide.txt")
    (project.root / ".cursor").symlink_to("cursor")
    (project.root / ".git/hooks/pre-commit").symlink_to("../../lint.sh")
    assert rejected(["conf/hide.txt", "lint.sh"], "x") == ["conf/hide.txt", "lint.sh"]
    assert rejected([".cursor/mcp.json", "conf/notes.md"]) == ["cursor/mcp.json"]
    assert rejected(["conf/hide.txt"], "x", allowGuarded=["web/.widereadignore"]) == []


def test_the_folder_that_git_takes_hooks_from_is_guarded(project, rejected):
    project.commit().git("config", "core.hooksPath", "scripts/git")
    assert rejected(["scripts/git/pre-push", "scripts/build.sh"]) == ["scripts/git/pre-push"]
