import os
import shutil
import subprocess
from pathlib import Path

import click
import pytest
from click.shell_completion import ShellComplete

from tests.project import COMMAND
from wideread.catalog import COMMANDS, TOOLS
from wideread.cli.main import wideread
from wideread.dropin.suites import OLD_NAMES

PRESS_TAB = """
eval "$(_WIDEREAD_COMPLETE=bash_source wideread)"
compopt() { echo "$2"; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
_wideread_completion wideread
echo "${COMPREPLY[@]}"
"""


def has_a_recent_bash():
    asked = ["bash", "-c", "((BASH_VERSINFO >= 5))"]
    return shutil.which("bash") and subprocess.run(asked, check=False).returncode == 0


@pytest.mark.skipif(os.name == "nt" or not has_a_recent_bash(), reason="Needs bash 5.")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("lo", "load locate"),
        ("ask --dry", "--dry-run"),
        ("ask --depth s", "surface"),
        ("scan --scan-types xss,inj", "xss,injection"),
        ("setup cl", "claude-code claude-desktop"),
        ("mode de", "delete"),
        ("ask --root s", "dirnames"),
    ],
)
def test_bash_completes(typed, offered):
    variables = os.environ | {"PATH": os.pathsep.join([str(Path(COMMAND).parent), os.environ["PATH"]])}
    command = ["bash", "-c", PRESS_TAB, "bash", "wideread", *typed.split()]
    shown = subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout
    assert sorted(shown.split()) == offered.split()


@pytest.mark.parametrize("name", COMMANDS)
def test_a_listed_summary_is_the_commands_own(name):
    command = wideread.get_command(click.Context(wideread), name)
    assert (command.name, command.get_short_help_str(1000)) == (name, COMMANDS[name].summary)


def test_every_tool_has_a_command():
    by_hand = {"undo_edits", "propose_edits", "load_servers", "create_analysis_mode", "use_tool"}
    assert TOOLS.keys() - {tool.name for tool in OLD_NAMES} - by_hand <= {
        listed.tool for listed in COMMANDS.values()
    }


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ask --analysis-mode re", "refactoring release review"),
        ("edit --root sub --analysis-mode re", "refactoring review"),
        ("ask --root missing --analysis-mode re", ""),
        ("mode delete r", "release"),
        ("call sec", "security_scan"),
        ("results --tool loc", "locate"),
        ("serve --tools le", "lean"),
        ("serve --tools ask,codem", "ask,codementor ask,codementor-3"),
        ("serve --tools un", "undo_edits"),
    ],
)
def test_modes_and_tools_complete(project, monkeypatch, typed, offered):
    monkeypatch.chdir(project.write({".wideread/modes/release.md": "Check.\n", "sub/a.py": ""}).root)
    *words, last = typed.split()
    items = ShellComplete(wideread, {}, "wideread", "_WIDEREAD_COMPLETE").get_completions(words, last)
    assert sorted(item.value for item in items) == offered.split()
