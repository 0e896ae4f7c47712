"""For any file and reply, the three formats and `apply_edits` agree, and `undo` is the inverse."""

import json
import random

import pytest
from mcp import Client

from tests.fake_secrets import made_up
from tests.features.edits.replies import format_a, format_b
from tests.project import Project, stored_bytes

SECRET = made_up("github")
LINES = ["a", "a", "b", "  a", "    b", "", "", "a b", "é 語", "x  ", "\tc", "-- d", "++ e", "\\ f", "g\x0ch"]
NAMES = ["f{}.txt", "with space/f {}.txt", 'q"{}.txt', "é/[id]{}.txt"]


def random_case(chance, number):
    """A file, and a reply about it."""
    name = chance.choice(NAMES).format(number)
    lines = [
        chance.choice(LINES) if chance.random() < 0.7 else f"unique {n}" for n in range(chance.randint(1, 30))
    ]
    if chance.random() < 0.3:
        lines.insert(chance.randrange(len(lines)), f"key {SECRET} end")
    endings = chance.choice([["\n"], ["\n"], ["\r\n"], ["\n", "\r\n"]])
    text = chance.choice(["", "", "\ufeff"]) + "".join(line + chance.choice(endings) for line in lines)
    if chance.random() < 0.3:
        text = text.removesuffix("\n").removesuffix("\r")
    reply = ""
    for _ in range(chance.randint(1, 5)):
        top = chance.randrange(len(lines))
        old = [line.replace(SECRET, "[REDACTED]") for line in lines[top : top + chance.randint(1, 3)]]
        new = [
            line
            for kept in old
            for line in chance.choice([[kept], [], [kept, "added"], [chance.choice(LINES)]])
        ]
        reply += chance.choice([format_a, format_b])(name, "\n".join(old), "\n".join(new), top + 1)
    return name, text, reply


def contents(project):
    paths = (path for path in project.root.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(project.root).as_posix(): path.read_bytes() for path in paths}


def search_and_replace(files, steps):
    files = dict(files)
    for path, old, new in steps:
        text = files.get(path, b"").decode()
        if old:
            assert text.find(old) == text.rfind(old) >= 0, (text, old)
        files[path] = (text.replace(old, new) if old else text + new).encode()
    return files


@pytest.mark.parametrize("form", ["diff", "tool_calls"])
@pytest.mark.parametrize("seed", range(5))
def test_every_route_gives_the_same_bytes(project, propose, tmp_path, seed, form):
    chance = random.Random(seed)
    cases = [random_case(chance, number) for number in range(80)]
    project.write({name: text for name, text, _ in cases})
    before = contents(project)
    created = format_a("new/deep/file.txt", "", "hello") + format_a("new/__init__.py", "", "")
    proposal = propose("".join(reply for _, _, reply in cases) + created, format=form)
    edits = proposal["edits"]
    assert len(edits) > 60

    expected = search_and_replace(
        before, [(each["path"], each["oldText"], each["newText"]) for each in edits]
    )
    if form == "diff":
        copy = Project(tmp_path / "repository" / "below").write(before)
        Project(tmp_path / "repository").git("init", "-q")
        copy.git("apply", input=proposal["diff"].encode())
        assert contents(copy) == expected
    else:
        calls = [call["input"] for call in proposal["toolCalls"]]
        steps = [
            (each["path"], each.get("old_str"), each.get("new_str", each.get("file_text"))) for each in calls
        ]
        assert search_and_replace(before, steps) == expected

    applied = project.call("apply_edits", id=proposal["id"], only=list(range(1, len(edits) + 1)))
    assert contents(project) == expected
    for name, data in before.items():
        assert (expected[name].count(SECRET.encode()), b"REDACTED" in expected[name]) == (
            data.count(SECRET.encode()),
            False,
        )
    assert SECRET[4:] not in json.dumps(proposal) + stored_bytes().decode("latin-1")
    project.call("undo", id=applied["id"])
    assert contents(project) == before
    assert not (project.root / "new").exists()


@pytest.mark.parametrize("seed", range(3))
def test_hinted_edits_among_repeated_lines_land_where_they_were_meant(project, propose, seed):
    chance = random.Random(seed)
    before, expected, reply = {}, {}, ""
    for name in (f"f{n}.txt" for n in range(60)):
        lines = chance.choices(["a", "b", "  a"], k=chance.randint(1, 25))
        after = [chance.choice(["a", "b", "a\na"]) if chance.random() < 0.3 else line for line in lines]
        before[name], expected[name] = (
            "".join(line + "\n" for line in each).encode() for each in (lines, after)
        )
        reply += "".join(
            format_a(name, lines[n], after[n], n + 1) for n in range(len(lines)) if lines[n] != after[n]
        )
    project.write(before)
    proposal = propose(reply)
    assert proposal["complete"]
    steps = [(each["path"], each["oldText"], each["newText"]) for each in proposal["edits"]]
    assert search_and_replace(before, steps) == expected


@pytest.mark.anyio
async def test_each_page_of_a_long_diff_applies_by_itself(project, gemini):
    lines = [f"line {n} " + "x" * 60 for n in range(1500)]
    project.write({"a.txt": "\n".join(lines) + "\n"})
    gemini.replies("".join(format_a("a.txt", line, f"{line}\nadded") for line in lines[::10]))
    following, patches, edits = (
        {"name": "propose_edits", "arguments": {"request": "r", "format": "diff"}},
        [],
        [],
    )
    async with Client(project.server()) as client:
        while following:
            result = await client.call_tool(**following)
            assert len(result.content[0].text) <= 20_000
            page = result.structured_content
            following, patches, edits = page["next"], [*patches, page["diff"]], edits + page["edits"]
    assert (len(edits), len(list(filter(None, patches))) > 2) == (150, True)
    for patch in filter(None, patches):
        project.git("apply", input=patch.encode())
    expected = "".join(line + ("\nadded\n" if n % 10 == 0 else "\n") for n, line in enumerate(lines))
    assert (project.root / "a.txt").read_text() == expected


def test_the_same_request_in_two_projects_keeps_their_edits_apart(project, propose, tmp_path):
    project.write({"a.py": "a\n"})
    proposal = propose(format_a("a.py", "a", "b"))
    twin = Project(tmp_path / "twin").write({"a.py": "a\n"})
    assert twin.error("results", id=proposal["id"])["code"] == "NOT_FOUND"
    assert twin.error("apply_edits", id=proposal["id"])["code"] == "NOT_FOUND"


def test_the_request_reaches_the_model_unchanged(project, gemini):
    request = "Rename profile:name in '@/lib/x', file:a.py " + "x" * 140_000
    project.write({"a.py": "a\n"}).call("propose_edits", request=request)
    assert gemini.requests[0].user.endswith(request)
