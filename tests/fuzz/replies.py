"""What a model writes: edits, citations and JSON."""

import html
import json
import re
from types import SimpleNamespace

from tests.features.edits.replies import format_a, format_b
from tests.fuzz.target import (
    DIVIDER,
    SECRET,
    Target,
    assert_unicode,
    halves,
    patched,
    snapshot_of,
    squeezed,
    text_of,
)
from wideread.checks.citations import references_in
from wideread.checks.findings import ReplyForm, check_replies, read_replies
from wideread.checks.lookups import lookups_in
from wideread.checks.prose import Prose
from wideread.checks.report import Checked
from wideread.domain.source import changed
from wideread.features.edits.checks.guarded import EditGuard
from wideread.features.edits.checks.parse import parse_reply
from wideread.features.edits.checks.review import Review
from wideread.features.edits.model import Placed

_CODE = f'def f(x):\n    if x < 1:\n        return 0\n\n    key = "{SECRET}"\n    log(x)\n    log(x)\n'
_IN_THIS_PROCESS = SimpleNamespace(run=lambda function, argument: function(argument))


def edit_reply(data):
    parsed = parse_reply(text_of(data))
    for block in parsed.blocks:
        assert not block.old or "".join(block.old).strip()
        assert all(line in text_of(data) for line in block.old + block.new)
    assert all(rejection.detail for rejection in parsed.unreadable)


def edit_placing(data):
    content, reply = halves(data)
    with snapshot_of({"a.txt": content, "src/a.py": content}) as snapshot:
        review = Review(snapshot, _IN_THIS_PROCESS, EditGuard(snapshot, (), ()), "edits")
        results = map(review.place, parse_reply(_with_real_lines(reply, snapshot)).blocks)
        verdict = review.judge([each for each in results if isinstance(each, Placed)])
        for path in {each.path for each in verdict.accepted} & snapshot.files.keys():
            placed = [each for each in verdict.accepted if each.path == path]
            for each in placed:
                _assert_inside_its_match(each, snapshot.original(path))
            _assert_all_forms_agree(placed, verdict, snapshot.original(path), content)


def _with_real_lines(reply, snapshot):
    """`@2` stands for the file's third line, so that a reply still fits a file that was mutated."""
    lines = (snapshot.load("a.txt").lines if snapshot.files else []) or [""]
    return re.sub(r"@([0-9])", lambda found: lines[int(found[1]) % len(lines)][:200], text_of(reply))


def _assert_inside_its_match(placed, original):
    block, lines = placed.block, original.lines
    matched = squeezed("".join(lines[placed.top : placed.bottom]))
    assert squeezed("".join(block.old)) in matched
    after = changed(original.text, placed.changes)
    above = original.text[: original.offset(placed.top)].rstrip("\r\n")
    below = original.text[original.offset(placed.bottom) :] if placed.bottom < len(lines) else ""
    assert after.startswith(above)
    assert after.endswith(below)
    assert after.count(SECRET) >= original.text.count(SECRET)
    assert original.secrets or squeezed("".join(block.new)) in squeezed(after)


def _assert_all_forms_agree(placed, verdict, original, content):
    wanted = changed(original.text, [change for each in placed for change in each.changes])
    edits, text = [each for each in verdict.edits if each.path == original.path], original.text
    for edit in edits:
        assert SECRET not in edit.old_text
        assert text.count(edit.old_text) == 1
        text = text.replace(edit.old_text, edit.new_text)
    assert text == wanted
    for offset, old, new in (edit.splice for edit in reversed(edits)):
        assert content[offset : offset + len(old)] == old
        content = content[:offset] + new + content[offset + len(old) :]
    assert content == original.decoded.bom + original.decoded.encode(wanted)
    if verdict.diff is not None and len(edits) == len(verdict.edits):
        mark = "\ufeff" * bool(original.decoded.bom)
        assert patched(mark + original.text, verdict.diff) == mark + wanted


def citations(data):
    content, reply = halves(data)
    with snapshot_of({"src/a.py": content, "lib/a.py": _CODE}) as snapshot:
        assert_unicode(lookups_in(text_of(reply)))
        prose = Prose(text_of(reply))
        checked = Checked(prose, references_in(prose, snapshot), [])
        assert_unicode(checked.text)
        for each in checked.citations:
            if each.status != "unverified":
                _assert_quoted(snapshot, each.path, each.line, each.end_line, each.quote)


def _assert_quoted(snapshot, path, line, end_line, quote):
    file = snapshot.load(path)
    assert 1 <= line <= end_line <= len(file.lines)
    assert quote in file.excerpt(line, end_line)


def findings(data):
    form = ReplyForm(["bug"], ["low", "high"], {"effort": ""}, "what it is", ["a"])
    replies, _ = read_replies(text_of(data))
    with snapshot_of({"src/a.py": _CODE}) as snapshot:
        opinion = check_replies(replies, form, snapshot)
        assert_unicode(opinion)
        for each in opinion.findings:
            _assert_quoted(snapshot, *each.place[:3], each.quote)
            assert (each.type in ("bug", "other"), each.severity in form.severities) == (True, True)


_EDITS = [
    format_a("a.txt", "@1\n@2", "@1\n        return 1", 2) + format_a("a.txt", "@5", "", 7),
    format_a("a.py", "@3\n@4\n@5", "@4\n    pass", fence="````")
    + format_a("new/b.md", "", "```\nx\n```", fence="````"),
    format_b("a.txt", "x < 1", "x < 2") + format_b("a.txt", "@0", "# f\n@0"),
    "```markdown\nFirst:\n" + format_a("src/a.py", "if x < 1:\n    return 0", "if x:\n    return 1") + "```",
]
_EDIT_WORDS = [
    *"OLD: NEW: ``` ```` ~~~ ```py [REDACTED] /old/ \\new\\ 'start:' @0 @1 @4 @6 ../ ~/ .git/ .ipynb".split(),
    *(
        "**FILE: a.txt**",
        "// 'end:'",
        "# ... rest of the code",
        "<<<<<<< SEARCH",
        " (lines 1-2)",
        "\t",
        SECRET,
    ),
]
_ANSWERS = [
    f'See <cite path="src/a.py">{html.escape("if x < 1:")}\nreturn 0</cite> and `lib/a.py:2-3`, or a.py:L6.',
    "`<cite path='a.py:3'>`log( x )`</cite>` <cite path=b.py/>\n```\nsrc/a.py:99\n```\n",
    '<need path="src\\\\a\\u00e9.py" why="x"/> <cite path="lib\\\\a.py">def f',
]
_FINDING = {
    "path": "a.py",
    "quote": "return 0",
    "type": "bug",
    "severity": "major",
    "title": "At a.py:2",
    "effort": 1,
}
_OPINION = {"summary": "s", "findings": [_FINDING], "comments": [{"about": "a", "text": "t"}]}
_TAG_WORDS = [
    "<cite path=",
    "</cite>",
    "<need path=",
    "/>",
    "`",
    "```",
    "~~~",
    "&#0;",
    "&#",
    "&#1;",
    "&lt",
    '\\"',
    ":1",
]

TARGETS = {
    "edit-reply": Target(edit_reply, _EDITS, _EDIT_WORDS),
    "edit-placing": Target(
        edit_placing,
        [
            code + DIVIDER + edit
            for edit in _EDITS
            for code in (_CODE, "\ufeff" + _CODE.replace("\n", "\r\n")[:-2])
        ],
        _EDIT_WORDS,
    ),
    "citations": Target(citations, [_CODE + DIVIDER + answer for answer in _ANSWERS], _TAG_WORDS),
    "findings": Target(
        findings, [json.dumps(_OPINION), f"```json\n{json.dumps(_OPINION, indent=1)}\n```"], _TAG_WORDS
    ),
}
