"""The commands that the docs show do run, and the docs' links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.fake_osv import FakeOsv
from tests.features.edits.replies import format_a
from wideread.cli.main import wideread

ROOT = Path(__file__).resolve().parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EMPTY_SARIF = '{"version": "2.1.0", "runs": []}'
FILES = {
    "src/db.py": "def fetch_user():\n    return 1\n",
    "src/schema.sql": "CREATE TABLE users (id INTEGER);\n",
    "src/billing/refund.py": "class Refund:\n    def total(self):\n        return 1\n",
    "django/db/models.py": "class Model:\n    pass\n",
    "tests/db/test_db.py": "from db import fetch_user\n\ndef test_user():\n    assert fetch_user() == 1\n",
    "build/lcov.info": "SF:src/billing/refund.py\nDA:3,1\nend_of_record\n",
    ".kiro/specs/checkout/design.md": "Orders are kept in PostgreSQL.\n",
    "requirements.txt": "flask==3.0.0\n",
    "ruff.sarif": EMPTY_SARIF,
    "bandit.sarif": EMPTY_SARIF,
}


def commands_in(page):
    blocks = re.findall(r"```(?:sh|console)\n(.*?)```", page.read_text("utf-8"), re.S)
    lines = re.findall(r"(?m)^(?:\$ )?(?:wideread|\./run(?! check)) (.*)", "".join(blocks))
    return [shlex.split(line, comments=True) for line in lines]


def reply_to(request):
    if "Reply with one JSON object" in request.system:
        return '{"summary": "Fine.", "findings": []}'
    is_an_edit = "OLD:" in request.system
    return format_a("src/db.py", "def fetch_user():", "def load_user():") if is_an_edit else "An answer."


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.stem)
def test_the_examples_run_in_order(page, project, gemini, monkeypatch, tmp_path, request):
    project.write(FILES).commit()
    project.git("branch", "-M", "main")
    project.git("checkout", "-qb", "work")
    project.write({"src/new.py": "x = 1\n"}).commit()
    gemini.replies(reply_to)
    osv = FakeOsv()
    request.addfinalizer(osv.close)
    monkeypatch.setenv("WIDEREAD_OSV_URL", osv.url)
    monkeypatch.delenv("WIDEREAD_OFFLINE")
    monkeypatch.chdir(project.root)
    monkeypatch.setattr("logging.root.handlers", [])
    for name in ("HOME", "USERPROFILE", "APPDATA", "CODEX_HOME", "CLAUDE_CONFIG_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    proposal = None
    for words in commands_in(page):
        if words[0] == "serve" or (words[-1].endswith(".svg") and not shutil.which("dot")):
            # It would never end, or cannot run here. Its flags are still checked.
            words.append("--help")
        result = CliRunner().invoke(wideread, [proposal if word == "ID" else word for word in words])
        assert result.exit_code == 0, (words, result.output)
        if words[0] == "edit":
            proposal = project.call("results", tool="propose_edits")["results"][0]["id"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)]+)\)", prose)):
        goal = page.parent / target if target else page
        assert goal.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", goal.read_text("utf-8"))
            assert anchor in {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}
