"""A comment that names a rule covers only that weakness."""

import pytest

from tests.features.security.cases import handler

COMMAND, HASH = "python.command-injection", "python.weak-hash"


@pytest.mark.parametrize(
    ("comment", "left"),
    [
        ("nosec", set()),
        ("nosec - the value is checked by the proxy", set()),
        ("nosec B324", {COMMAND}),
        ("nosec: b324", {COMMAND}),
        ("nosec[B324]", {COMMAND}),
        ("nosec (a checksum, B324)", {COMMAND}),
        ("nosec hashlib", {COMMAND}),
        ("nosec CWE-328", {COMMAND}),
        ("nosec B605 quoted upstream", {HASH}),
        ("nosec start_process_with_a_shell", {HASH}),
        ("nosec B324,B605", set()),
        ("nosec B607 B404 B304", {COMMAND, HASH}),
        ("nosec B999", {COMMAND, HASH}),
        ("noqa: S324", {COMMAND, HASH}),
        ("wideread: ignore python.weak-hash", {COMMAND}),
        ("wideread: ignore(CWE-328)", {COMMAND}),
        ("wideread: ignore=cryptography", {COMMAND}),
        ("wideread: ignore weak-hash", {COMMAND}),
        ("wideread: ignore[]", {COMMAND, HASH}),
    ],
)
def test_a_line_with_two_flaws(project, scan, comment, left):
    line = f"os.system('ls ' + value); hashlib.md5(b'')  # {comment}"
    project.write({"app.py": handler(line, imports="hashlib, os")})
    assert {finding["rule"] for finding in scan()["vulnerabilities"]} == left


@pytest.mark.parametrize(("rule", "count"), [("G204", 0), ("G401", 1)])
def test_the_rules_of_gosec(project, scan, rule, count):
    call = f'exec.Command("sh", "-c", "ls " + name) // #nosec {rule} -- reviewed'
    project.write({"a.go": f"package a\nfunc f() {{\n{call}\n}}\n"})
    assert len(scan()["vulnerabilities"]) == count


@pytest.mark.parametrize(
    ("comment", "is_silenced"),
    [
        ("wideread: ignore", True),
        ("wideread: ignore[swallowed-error]", True),
        ("noqa: S110", True),
        ("noqa: E501, BLE001", True),
        ("nosemgrep", True),
        ("wideread: ignore[query-in-loop]", False),
        ("nosec B324", False),
        ("noqa: S324", False),
        ("nosemgrep: weak-hash", False),
    ],
)
def test_a_syntax_rule_of_a_review(project, comment, is_silenced):
    project.write({"b.js": f"try {{ f() }} catch (e) {{}} // {comment}\n"})
    project.write({"c.py": f"for u in urls: requests.get(u)  # {comment}\n"})
    rules = project.call("codebase_analyze")["ruleCounts"]
    assert ("swallowed-error" not in rules) == is_silenced
    assert ("request-in-loop" not in rules) == (comment in ("wideread: ignore", "nosemgrep"))
