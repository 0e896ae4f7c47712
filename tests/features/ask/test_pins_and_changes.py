import re

import pytest

from tests.fake_secrets import made_up

FILLER = {f"noise/n{n}.py": f"def report_{n}():\n" + "    total = 'report'\n" * 60 for n in range(40)}


@pytest.fixture
def crowded(project, gemini):
    named = ["src/a.py", "src/b.py", "src/c.txt", "my notes.txt", "app/(shop)/[id]/page.tsx"]
    named += ["v2文档.md", "x,y.txt"]
    return project.write(FILLER | dict.fromkeys(named, "zebra = 1\n" * 40))


def sent_for(project, gemini, question, **arguments):
    project.receipt = project.ask(f"report total {question}", budget=3000, **arguments)["receipt"]
    return set(re.findall(r'<file-\w+ path="([^"]+)"', gemini.requests[-1].user)) - FILLER.keys()


@pytest.mark.parametrize(
    ("mention", "files"),
    [
        ("@src/a.py", {"src/a.py"}),
        ("(@src/a.py), @./src/b.py:12?", {"src/a.py", "src/b.py"}),
        ("`@src/a.py`'s", {"src/a.py"}),
        ("@a.py.", {"src/a.py"}),
        ("解释@src/a.py的作用", {"src/a.py"}),
        ("@src/a.py\uff0c谢谢", {"src/a.py"}),
        ("看@a.py和@v2文档.md的区别", {"src/a.py", "v2文档.md"}),
        ("@src/a.py—briefly", {"src/a.py"}),
        ("@src/a.py::Zoo::feed", {"src/a.py"}),
        ("@src/a.py,src/b.py,then", {"src/a.py", "src/b.py"}),
        ("@x,y.txt", {"x,y.txt"}),
        ("@src", {"src/a.py", "src/b.py", "src/c.txt"}),
        ("@src/,", {"src/a.py", "src/b.py", "src/c.txt"}),
        ("@src/*.py", {"src/a.py", "src/b.py"}),
        (r"@my\ notes.txt!", {"my notes.txt"}),
        ('@"my notes.txt"', {"my notes.txt"}),
        ("@app/(shop)/[id]/page.tsx)", {"app/(shop)/[id]/page.tsx"}),
    ],
)
def test_a_mention_pins_its_files(crowded, gemini, mention, files):
    sent = sent_for(crowded, gemini, mention)
    assert sent >= files
    assert mention in gemini.requests[-1].user
    assert not any("matches" in note for note in crowded.receipt["notes"])
    assert not sent_for(crowded, gemini, "") >= files


def test_other_at_signs_stay_text(crowded, gemini):
    text = "@dataclass '@/lib/x' a@b.com `@../up` @pytest.mark.skip @app.get('/x') @ @... git@host:a/b.py"
    sent_for(crowded, gemini, text)
    assert text in gemini.requests[-1].user
    assert not any("@" in note for note in crowded.receipt["notes"])


def test_a_path_that_matches_nothing_is_reported(crowded, gemini):
    sent_for(crowded, gemini, "@src/gone.py, @lib/*.rs and @a.py,gone.txt @~/components/Button")
    missing = "@src/gone.py, @lib/*.rs, @gone.txt, @~/components/Button"
    assert f"Nothing in the project matches {missing}." in crowded.receipt["notes"]


def test_a_mention_brings_back_nothing_hidden_but_reads_a_lock_file(crowded, gemini):
    secret = made_up("github")
    files = {".env": "HIDDEN=1", "x/h.py": "HIDDEN", ".mcpignore": "x/", "yarn.lock": f"locked {secret}"}
    crowded.write(files)
    assert "yarn.lock" in sent_for(crowded, gemini, "@.env @x/h.py @x @yarn.lock")
    assert not any(text in gemini.requests[-1].user for text in ("HIDDEN", secret))
    assert sum("was not sent" in note for note in crowded.receipt["notes"]) == 3
    assert "yarn.lock" not in sent_for(crowded, gemini, "@yarn.lock", excludePatterns=["*.lock"])


@pytest.mark.parametrize("mention", ["@../outside.txt", "@link.txt,", "@~/outside.txt", "@{outside}"])
def test_a_way_out_of_the_root_is_refused(crowded, gemini, mention, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(crowded.root.parent))
    outside = crowded.root.parent / "outside.txt"
    outside.write_text("outside")
    (crowded.root / "link.txt").symlink_to(outside)
    assert crowded.error("ask", question=mention.format(outside=outside))["type"] == "INVALID_TARGET"
    assert not gemini.requests


def test_changed_files_and_their_importers_go_first(crowded, gemini):
    crowded.write({"src/b.py": "from src import a\n" + "zebra = 1\n" * 40}).commit()
    crowded.write({"src/a.py": "zebra = 1\n" * 39 + "okapi = 2\n"})
    assert sent_for(crowded, gemini, "", changes=".") >= {"src/a.py", "src/b.py"}
    assert "-zebra = 1\n+okapi = 2" in gemini.requests[-1].user


@pytest.mark.parametrize("depth", ["moderate", "comprehensive"])
def test_the_diff_counts_against_the_budget(crowded, gemini, depth):
    crowded.commit().write({f"new{n}.py": f"okapi_{n} = 2\n" * 200 for n in range(9)})
    receipt = crowded.ask(changes=".", budget=4000, depth=depth)["receipt"]
    assert all(request.size <= 4000 * 4 for request in gemini.requests)
    assert "+okapi_0" in gemini.requests[0].user
    assert any("no room for the diffs" in note for note in receipt["notes"])


def test_with_no_model_the_changed_files_are_named(project):
    project.write({"a.py": "x = 1\n", "b.py": "y = 1\n"}).commit().write({"b.py": "y = 2\n"})
    answer = project.ask("Review", changes=".")
    assert "Changed: `b.py`." in answer["answer"]
    assert answer["citations"][0]["path"] == "b.py"


@pytest.mark.parametrize("is_renamed", [False, True])
@pytest.mark.parametrize(
    ("gone", "importer", "statement"),
    [
        ("web/util/old.ts", "web/z.ts", "import { x } from './util/old.js';"),
        ("web/util/index.ts", "web/util/z.ts", "import { x } from '.';"),
        ("web/util/old.ts", "web/z.ts", "import { x } from '@/util/old';"),
        ("pkg/old.py", "z.py", "from pkg import old"),
        ("pkg/old.py", "pkg/z.py", "from . import old"),
        ("pkg/old.py", "pkg/z.py", "from .old import x"),
        ("old.py", "z.py", "import old"),
        ("inc/old.h", "z.c", '#include "inc/old.h"'),
    ],
)
def test_importers_of_a_file_that_is_gone_go_first(crowded, gemini, gone, importer, statement, is_renamed):
    files = {gone: "x = 1\n", importer: f"{statement}\n" + "zebra = 1;\n" * 40, "pkg/__init__.py": ""}
    crowded.write(files).commit()
    assert importer not in sent_for(crowded, gemini, "")
    crowded.git(*(["mv", gone, f"moved.{gone.rpartition('.')[2]}"] if is_renamed else ["rm", gone]))
    assert importer in sent_for(crowded, gemini, "", changes=".")


def test_a_review_of_no_changes_asks_no_model(crowded, gemini):
    answer = crowded.commit().ask(changes=".", analysisMode="review")["answer"]
    assert all(words in answer for words in ("no changes", "last:1", "main...HEAD"))
    assert not gemini.requests
