"""Tests that are functions or methods, known by their name or an annotation."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from wideread.features.coverage.testing.cases.code import Case, Code, ancestors, body_of, head_of

_JVM_TEST = r"@(?:[\w.]+\.)?(?:Test|ParameterizedTest|RepeatedTest)\b"
_JVM_SKIP = r"@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|@Test\s*\([^)]*\benabled\s*=\s*false"
# Each is searched for in what comes before the body.
_TEST = {
    "python": r"\bdef\s+test",
    "go": r"\bfunc\s+Test(?![a-z])\w*\(\w+ \*testing\.T\)|\bfunc\s*\(\w+ \*?\w*Suite\)\s*Test\w*\(\)",
    "rust": r"#\[(?:\w+::)*(?:test|rstest)\b",
    "java": _JVM_TEST + r"|\bpublic\s+void\s+test\w*\(\)",
    "kotlin": _JVM_TEST,
    "csharp": r"[\[,]\s*(?:\w*Fact|\w*Theory|Test|TestCase|TestCaseSource|(?:Data)?TestMethod)\s*[\](,]",
    "ruby": r"\bdef\s+test_",
    "php": r"(?<!private )(?<!protected )(?<!static )\bfunction\s+test|@test\b|#\[(?:[\w\\]+\\)?Test\]",
}
# Those with a condition have other names: `skipIf`, `DisabledOnOs`, `cfg_attr`, `SkipUnless`.
_SKIP = {
    "python": r"@(?:[\w.]+\.)?skip\b",
    "rust": r"#\[ignore\b",
    "java": _JVM_SKIP,
    "kotlin": _JVM_SKIP,
    "csharp": r"[\[,]\s*Ignore\s*[\](,]|[(,]\s*(?:Skip|Ignore)\s*=\s*\"(?![^\]]*\bSkip(?:When|Unless))",
}
_CLASSES = ("class_definition", "class_declaration")
_COLLECTED_BY_PYTHON = re.compile(r"(?:^|/)test[^/]*$|_tests?\.py$")
_SKIPPED_MODULE = re.compile(rb"^pytestmark\s*=\s*\[?\s*(?:pytest\.)?mark\.skip\b", re.M)


def declared_cases(code: Code) -> Iterator[Case]:
    if code.language not in _TEST:
        return
    mark = _SKIPPED_MODULE.search(code.file.source)
    if mark and code.between(*mark.span()).strip():
        line = code.file.source.count(b"\n", 0, mark.start()) + 1
        yield Case(code.path.rpartition("/")[2], line, code.file.root, None, is_group=True, is_skipped=True)
    classes: dict[int, Node] = {}
    for node in code.file.nodes("function"):
        if _is_a_test(code, node):
            classes |= {each.id: each for each in ancestors(node) if each.type in _CLASSES}
            yield _case(code, node)
    for node in classes.values():
        yield _case(code, node)._replace(is_group=True)


def _case(code: Code, node: Node) -> Case:
    name, body = node.child_by_field_name("name"), body_of(node)
    skip = _SKIP.get(code.language)
    is_skipped = bool(skip and re.search(skip, code.between(*head_of(node, body))))
    return Case(code.title(name), (name or node).start_point.row + 1, node, body, is_skipped=is_skipped)


def _is_a_test(code: Code, node: Node) -> bool:
    span = head_of(node, body_of(node))
    # PHPUnit reads annotations in comments.
    head = code.written(*span) if code.language == "php" else code.between(*span)
    if not re.search(_TEST[code.language], head):
        return False
    return code.language != "python" or ("fixture" not in head and _python_collects(code, node))


def _python_collects(code: Code, node: Node) -> bool:
    around = [each for each in ancestors(node) if each.type in ("class_definition", "function_definition")]
    if not around:
        return bool(_COLLECTED_BY_PYTHON.search(code.path)) and not _gives_a_value(code, node)
    if any(each.type == "function_definition" for each in around):
        return False
    bases = code.between(*head_of(around[0], body_of(around[0])))
    return bool(re.search("Test|Case", bases)) and not _gives_a_value(code, node)


def _gives_a_value(code: Code, node: Node) -> bool:
    """Then it is a view, a predicate or a factory whose name happens to start with `test`."""
    body = body_of(node)
    last = body.named_children[-1] if body and body.named_children else None
    return bool(re.match(r"return\s+\S", code.of(last)))
