import pytest

from wideread.languages.parse import parse, syntax_errors


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.py", "", []),
        ("a.py", "é = 1\n", []),
        ("a.py", "a = 1\nb = = 2\nc = 3\nd = = 4\n", [2, 4]),
        ("a.c", "int a;\nint f(void) { return 1 }\n", [2]),
        ("a.tsx", "const a = <b>{c as D}</b>;\n", []),
        ("a.ts", "const a = <B>c;\n", []),
        ("a.h", "namespace a { class B {}; }\n", []),
        ("a.h", "int new, class;\n", []),
        ("a.go", "package a\nconst A = 1", []),
    ],
)
def test_reports_the_lines_with_errors(path, text, lines):
    assert syntax_errors(path, text) == lines


def test_finds_an_error_under_deep_nesting():
    assert syntax_errors("a.js", "[" * 5000 + "\n1 2\n" + "]" * 5000) == [2]


@pytest.mark.parametrize(("path", "text"), [("a.txt", "x"), ("a.py", "é" * 600_000)], ids=["unknown", "huge"])
def test_what_cannot_be_parsed_gives_none(path, text):
    assert parse(path, text) is None
    assert syntax_errors(path, text) is None
