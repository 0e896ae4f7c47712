"""Edits that are accepted, and what they make of the file."""

import pytest

from tests.fake_secrets import made_up
from tests.features.edits.replies import format_a, format_b

SHAPES = "def area(w, h):\n    return w + h\n\n\ndef span(w, h):\n    total = w\n    return total\n"
TWINS = "def a():\n    return 0\n\n\ndef b():\n    return 0\n"


def test_a_correct_edit(project, propose, gemini):
    project.write({"src/shapes.py": SHAPES})
    proposal = propose(
        "Multiplies.\n\n" + format_a("src/shapes.py", "    return w + h", "    return w * h", 2)
    )
    assert (proposal["summary"], proposal["complete"]) == ("Multiplies.", True)
    old, new = "    return w + h", "    return w * h"
    assert proposal["edits"] == [
        {"path": "src/shapes.py", "kind": "replace", "line": 2, "oldText": old, "newText": new, "repairs": []}
    ]
    assert (project.root / "src/shapes.py").read_text() == SHAPES
    assert all(word in gemini.requests[0].system for word in ("**FILE: ", "OLD:", "NEW:"))


@pytest.mark.parametrize(
    ("before", "old", "new", "line", "after", "repairs"),
    [
        (SHAPES, "return w + h", "x = w\nif x:\n    return h", None,
         SHAPES.replace("return w + h", "x = w\n    if x:\n        return h"), ["indentation"]),
        (SHAPES, "        total = w\n        return total", "        return w", None,
         SHAPES.replace("total = w\n    return total", "return w"), ["indentation"]),
        ("if a:\n\tb\n\tc\n", "b\nc", "b\n\nd", None, "if a:\n\tb\n\n\td\n", ["indentation"]),
        ("a = 1  \nb = 2\n", "a = 1\nb = 2 ", "a = 1\nb = 3", None, "a = 1  \nb = 3\n", ["trailing_whitespace"]),
        ("a = 1\nb = 2\n", "\na = 1\n", "\na = 3\n", None, "a = 3\nb = 2\n", ["trailing_whitespace"]),
        ("a = 1\r\nb = 2\r\n", "a = 1\nb = 2", "a = 1\nc\nd", None, "a = 1\r\nc\r\nd\r\n", ["line_endings"]),
        ("a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nb\nx", None, "a\r\nb\nx\r\nd\n", ["line_endings"]),
        ("a\rb\r", "a", "x\ny", None, "x\ry\rb\r", ["line_endings"]),
        ("a\nb\nc\n", "b\n", "x", None, "a\nx\nc\n", ["trailing_whitespace"]),
        ("a\nb\nc\n", "\nb", "x", None, "a\nx\nc\n", ["trailing_whitespace"]),
        ("a\nb", "b", "c\n", None, "a\nc", []),
        ("x = 1\n", "x = 1", "x = 2  # unchanged", None, "x = 2  # unchanged\n", []),
        (SHAPES, "w + h", "w * h", None, SHAPES.replace("+", "*"), []),
        (TWINS, "    return 0", "    return 1", 6, TWINS[:-2] + "1\n", []),
        (TWINS, "return 0", "return 1", 2, TWINS.replace("0", "1", 1), ["indentation"]),
        ("x = 1\nmax = 10\nif a:\n    x = 1\n", "x = 1", "x = 2", None, "x = 2\nmax = 10\nif a:\n    x = 1\n", []),
        ("x = 1\nif a:\n    x = 1\n", "x = 1", "x = 2", 3, "x = 1\nif a:\n    x = 2\n", ["indentation"]),
        ("a\nb\nc\n", "b", "", None, "a\nc\n", []),
        ("a\nb", "b", "", None, "a", []),
        ("a\nb", "b", "b\nc", None, "a\nb\nc", []),
        ("a\nb\n", "a", "", None, "b\n", []),
        ("a = 1\n", "a = 1", r"a = '\1 \g<0> $& {0}'", None, "a = '\\1 \\g<0> $& {0}'\n", []),
        ("def f():\n    pass\n", "    pass", "    ...", None, "def f():\n    ...\n", []),
        ("def f(:\n    x = 1\n", "    x = 1", "    x = 2", None, "def f(:\n    x = 2\n", []),
        ("x = 1\n", "x = 1", "type X[T] = list[T]", None, "type X[T] = list[T]\n", []),
        ("M = '[REDACTED]'\n", "M = '[REDACTED]'", "N = '[REDACTED]'", None, "N = '[REDACTED]'\n", []),
    ],
)  # fmt: skip
def test_an_edit_lands(edited, before, old, new, line, after, repairs):
    assert edited(before, format_a("a.py", old, new, line)) == (after, repairs)


def test_a_crlf_reply_to_a_file_with_line_feeds(edited):
    reply = format_a("a.py", "a\nb", "a\nc").replace("\n", "\r\n")
    assert edited("a\nb\n", reply) == ("a\nc\n", ["line_endings"])


def test_a_section_with_fences_is_replaced_whole(edited):
    new = "Use:\n```sh\nmake all\n```\nDone."
    assert edited("# T\nUse:\nmake\n", format_a("a.md", "Use:\nmake", new), "a.md")[0] == f"# T\n{new}\n"


def test_a_deletion_and_then_edits_in_both_formats(edited):
    reply = format_a("a.py", "a", "") + format_b("a.py", "c", "x", 3) + format_a("a.py", "b", "y")
    assert edited("a\nb\nc\n", reply)[0] == "y\nx\n"


def test_a_shortened_path(edited):
    assert edited("a\n", format_a("util/a.py", "a", "b"), "src/util/a.py") == ("b\n", ["path"])


def test_edits_that_need_each_other(edited):
    reply = format_a("a.js", "one();", "if (x) {\none();") + format_a("a.js", "three();", "three();\n}")
    assert edited("one();\ntwo();\nthree();\n", reply, "a.js")[0] == "if (x) {\none();\ntwo();\nthree();\n}\n"


@pytest.mark.parametrize(
    ("path", "new"),
    [
        ("a.tsx", "const a = <p>Terms & Conditions</p>;"),
        ("a.ts", "export type * from './b';\ninterface A<in out T> { x: T }"),
        ("a.c", "API_EXPORT int f(void);\nchar *g(va_list ap) { return va_arg(ap, char *); }"),
        ("a.yaml", "{{- if .Values.on }}\na: {{ .Values.a }}\n{{- end }}"),
        ("a.py", 'a = f"{b["c"]}"'),
    ],
)
def test_valid_code_that_a_parser_does_not_know(edited, path, new):
    assert edited("", format_a(path, "", new), path)[0] == new + "\n"


def test_the_same_edit_twice_is_one(edited):
    assert edited("a\n", format_a("a.py", "a", "b") * 2)[0] == "b\n"


def test_old_text_is_widened_until_it_occurs_once_even_after_earlier_edits(project, propose):
    project.write({"a.py": TWINS, "b.py": "x = 1\nkeep\ny = 2\n"})
    reply = format_a("a.py", "    return 0", "    return 1", 6)
    reply += format_a("b.py", "x = 1", "y = 2") + format_a("b.py", "y = 2", "z = 3")
    assert [edit["oldText"] for edit in propose(reply)["edits"]] == [
        "def b():\n    return 0",
        "x = 1",
        "keep\ny = 2",
    ]


@pytest.mark.parametrize(
    "comment",
    [
        "# Other settings",
        "# The rest of the line is a comment.",
        "# Existing rows are left unchanged by the migration.",
        "# Keep the original order of the fields.",
        "url = 'http://x/...' # see docs",
    ],
)
def test_an_ordinary_comment_is_no_placeholder(edited, comment):
    assert edited("a\n", format_a("a.py", "a", f"{comment}\na"))[0] == f"{comment}\na\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('a = 1\nlogin("[REDACTED]", 5)\nb = 2', 'a = 3\nlogin("[REDACTED]", 5)\nb = 4'),
        ('login("[REDACTED]", 5)', 'sign_in("[REDACTED]", 9)'),
        (", 5)", ", 9)"),
    ],
)
def test_an_edit_steps_around_a_secret(project, propose, old, new):
    secret = made_up("github")
    before = f'a = 1\r\nlogin("{secret}", 5)\r\nb = 2\r\nsign_in = print\r\n'
    project.write({"a.py": before})
    proposal = propose(format_a("a.py", old, new))
    assert proposal["complete"]
    assert secret not in str(proposal)
    assert "REDACTED" not in str(proposal["edits"])
    project.call("apply_edits", id=proposal["id"])
    expected = before.replace(
        *(text.replace("[REDACTED]", secret).replace("\n", "\r\n") for text in (old, new))
    )
    assert (project.root / "a.py").read_bytes().decode() == expected
