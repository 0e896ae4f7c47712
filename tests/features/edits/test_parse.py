import random

import pytest

from tests.features.edits.replies import format_a, format_b
from wideread.features.edits.checks.parse import as_format_a, parse_reply
from wideread.features.edits.model import EditBlock


def read(reply):
    parsed = parse_reply(reply)
    blocks = [(each.path, each.hint, "\n".join(each.old), "\n".join(each.new)) for each in parsed.blocks]
    return blocks, [(each.path, each.reason) for each in parsed.unreadable]


@pytest.mark.parametrize(
    ("header", "path", "hint"),
    [
        ("**FILE: src/a.py:2**", "src/a.py", 2),
        ("**FILE:src/a.py:2-3**", "src/a.py", 2),
        ("**FILE: src/a.py**", "src/a.py", None),
        ("**FILE:** `src/a.py:L2`", "src/a.py", 2),
        ("### FILE: src/a.py (lines 2-4)", "src/a.py", 2),
        ("1. **FILE: pkg/__init__.py:2** (the import)", "pkg/__init__.py", 2),
        ("**FILE: app/(shop)/[id]/my page.tsx:2**", "app/(shop)/[id]/my page.tsx", 2),
    ],
)
def test_headers(header, path, hint):
    assert read(f"{header}\n```\nOLD:\nx\nNEW:\ny\n```") == ([(path, hint, "x", "y")], [])


@pytest.mark.parametrize(
    "reply",
    [
        "**FILE: a**\n```python\nOLD:\n  x\nNEW:\n  y\n```\n",
        "**FILE: a**\n`````\nOLD:\n  x\nNEW:\n  y\n`````",
        "**FILE: a**\n```\nOLD:\n  x\nNEW:\n  y\n```\nThen run:\n```sh\nmake\n```\n",
        "**FILE: a**\n```\nOLD:\n  x\nNEW:\n  y\n```\nThen run:\n```\nmake\n```\n",
        "**FILE: a**\nThis renames it.\n```\nOLD:\n  x\nNEW:\n  y\n```",
        "```markdown\n**FILE: a**\n```\nOLD:\n  x\nNEW:\n  y\n```\n```\n",
        "**FILE: a**\n~~~\nOLD:\n  x\nNEW:\n  y\n~~~",
        "**FILE: a**\r\n```\r\nOLD:\r\n  x\r\nNEW:\r\n  y\r\n```\r\n",
        "**FILE: a**  \n\n```  \n\nOLD: \n  x\nNEW: \n  y\n```  ",
        "- **FILE: a**\n  ```\n  OLD:\n    x\n  NEW:\n    y\n  ```",
        "**FILE: a**\n```\nOLD:\n  x\nNEW:\n  y\n```\n\nThen run:\n```sh\nmake\n```\n",
        "**FILE: a**\n```\nOLD:\n  x\nNEW:\n  y\n```\n\nThen run:\n\n```\nmake\n```\n",
    ],
)
def test_layouts(reply):
    assert read(reply) == ([("a", None, "  x", "  y")], [])


@pytest.mark.parametrize("fence", ["```", "````"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Use:", "Use:\n```sh\nmake\n```\nDone."),
        ("Use:", "Use:\n\n```\nmake\n```"),
        ("```\na\n```", "```\nb\n```\n\n```\nc\n```\n\nEnd"),
        ("a\n```\n\nText", "b\n```\n\nText"),
        ("a\n```\n\nText\n```sh\nc", "b\n```\n\nText\n```sh\nc"),
        ('"""', '"""\n    ```\n    x\n    ```'),
        ("x", "FILE: not a header\ny"),
    ],
)
def test_code_that_holds_fences(fence, old, new):
    reply = format_a("a.md", old, new, fence=fence) + format_a("b", "x", "y")
    assert read(reply) == ([("a.md", None, old, new), ("b", None, "x", "y")], [])


def test_a_deletion_a_new_file_and_both_formats_in_one_reply():
    reply = f"First.\n\n{format_a('a', 'x', '', 3)}{format_b('b c', 'x', 'y', 4)}Second.\n{format_a('d', '', 'z')}"
    assert read(reply) == ([("a", 3, "x", ""), ("b c", 4, "x", "y"), ("d", None, "", "z")], [])
    assert parse_reply(reply).prose == "First.\n\nSecond."


def test_blocks_may_share_a_header():
    reply = "**FILE: a:1**\n```\nOLD:\nx\nNEW:\ny\n```\n\n```\nOLD:\np\nNEW:\nq\n```"
    assert read(reply) == ([("a", 1, "x", "y"), ("a", None, "p", "q")], [])


@pytest.mark.parametrize(
    "broken",
    [
        "**FILE: a**\n```\nOLD:\nx\n```\n",
        "**FILE: a**\n```\nOLD:\nx\nNEW:\ny\n",
        "**FILE: a**\n````\nOLD:\nx\nNEW:\ny\n",
        "**FILE: a**\n```\nx = 2\n```\n",
        "**FILE: a**\nOLD:\n```\nx\n```\nNEW:\n```\ny\n```\n",
        "**FILE: a**\n```\nOLD:\nx\nNEW:\ny\nOLD:\np\nNEW:\nq\n```\n",
        "```\nOLD:\nx\nNEW:\ny\n```\n",
        "### File: c.py\n```python\nx = 1\n```\n",
        "```diff\n--- a/c.py\n+++ b/c.py\n@@ def f():\n-x\n+y\n```\n",
        "a\n<<<<<<< SEARCH\nx\n=======\ny\n>>>>>>> REPLACE\n",
        "```diff\n@@ -1 +1 @@\n-x\n+y\n```\n",
        format_b("a", "x", "y").replace("\\new\\ * a", "\\new\\ * other"),
        "/old/ * a 'start:' 1\nx\n// 'end:' 1\n",
    ],
)
def test_an_unreadable_block_is_reported_and_the_next_one_is_read(broken):
    blocks, unreadable = read(broken + format_a("b", "x", "y"))
    assert blocks == [("b", None, "x", "y")]
    assert [reason for _, reason in unreadable] == ["unreadable"]


@pytest.mark.parametrize("write", [format_a, format_b])
def test_a_reply_cut_anywhere_in_an_edit_never_gives_half_of_it(write):
    first, second = write("a", "x", "y"), write("b", "one\ntwo", "three\nfour").strip()
    for length in range(len("**FILE:"), len(second) - len(" 1")):
        parsed = parse_reply(first + second[:length])
        assert [block.path for block in parsed.blocks] == ["a"], second[:length]
        assert parsed.is_cut_off, second[:length]


def test_any_block_survives_our_own_way_of_writing_it():
    chance = random.Random(0)
    lines = ["a", "  b", "```", "```py", "````", "~~~", "**FILE: x**", "/old/ * x 'start:' 1"]
    for _ in range(300):
        old, new = (("z", *chance.choices(lines, k=chance.randint(0, 5))) for _ in range(2))
        text = as_format_a(EditBlock("p", 1, old, new))
        parsed = parse_reply(text)
        assert [(each.old, each.new) for each in parsed.blocks] == [(old, new)], text


def test_the_parser_never_raises_and_never_loses_a_header():
    chance = random.Random(1)
    pieces = [
        "**FILE: a:1**",
        "```",
        "````py",
        "OLD:",
        "NEW:",
        "NEW: x",
        "",
        " ",
        "x",
        "\r",
        "// 'end:' 1",
        "FILE:",
    ]
    pieces += ["/old/ * a 'start:' 1", "\\new\\ * a 'start:' 1", "**FILE: **", "~~~", "  ```"]
    for _ in range(5000):
        lines = chance.choices(pieces, k=chance.randint(0, 14))
        parsed = parse_reply("\n".join(lines))
        assert "**FILE:" not in parsed.prose
        assert parsed.blocks or parsed.unreadable or "**FILE: a:1**" not in lines
