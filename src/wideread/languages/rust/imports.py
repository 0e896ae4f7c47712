"""Rust's `mod`, `use` and `extern crate`, and the paths written out in code.

A scanner, because the grammar does not look inside macros, where crates put whole lists of modules.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wideread.languages.imports import FileImports, Form, LineFinder, Names, Statement, blanked, one_line

_NOISE = re.compile(
    r"""//[^\n]*|/\*(?>(?:[^*/]++|/\*(?s:.*?)(?:\*/|\Z)|\*(?!/)|/)*)(?:\*/)?"""
    r"""|r(?P<marks>#*+)"(?s:.*?)(?:"(?P=marks)|\Z)|"(?>(?:[^"\\]++|\\(?s:.))*)"?|'(?:\\.[^'\n]{0,8}|[^'\\\n])'"""
    r"|r#(?=\w)"
)
_TOKEN = re.compile(
    r"(?P<open>\{)|(?P<close>\})|(?P<end>;(?![^\[\]{};]{0,80}\]))"
    r"|(?P<attribute>#\[\s*+(?:cfg_attr\([^\]]{0,200}?\b)?path\s*+=)"
    r"|\b(?:(?P<use>(?P<public>pub\s*+(?:\([^()]*+\)\s*+)?)?use\s++(?P<tree>[\w\s:{},*$]++);)"
    r"|(?P<module>mod\s++(?P<name>\w++)\s*+[;{])"
    r"|(?P<crate>extern\s++crate\s++(?P<renaming>\w[\w\s]*+);)"
    r"|(?P<function>fn\s++[\w$])"
    r"|(?P<path>(?<![:.])[a-z_]\w*+(?>(?:::\w++)+)))"
)
_PATH_VALUE = re.compile(r'\s*"([^"\n]*)"')
_TREE_TOKEN = re.compile(r"\w+|::|[{},*]")
_MAX_NESTING = 64
_TEST_MARK = re.compile(
    r"#(?P<inner>!?)\[\s*+(?:cfg\(\s*+(?:all\((?:[^()]*+\([^()]*+\)\s*,)*[^()]*?)?\btest\s*[,)]|(?:\w+::)?(?:rs)?test\b)"
)
_ITEM_TOKEN = re.compile(r"[(\[{}\]);,]|\b(?:fn|impl|struct|enum|trait|type|const|static|let)\b")


class _Braces(NamedTuple):
    """A pair of braces that the scanner is inside."""

    scope: str
    in_function: bool


def read(path: str, text: str, tree: object) -> FileImports:
    return _Scanner(text).run()


def lines_of_tests(text: str) -> set[int]:
    """Return the lines, counted from 1, that are compiled only for tests."""
    if not _TEST_MARK.search(text):
        return set()
    code, lines = blanked(_NOISE, text), LineFinder(text)
    found: set[int] = set()
    end = 0
    while mark := _TEST_MARK.search(code, end):
        end = _end_of_item(code, mark.start(), to_end_of_block=bool(mark["inner"]))
        found.update(range(lines.at(mark.start()), lines.at(end - 1) + 1))
    return found


def _end_of_item(code: str, start: int, *, to_end_of_block: bool) -> int:
    depth, endings = 0, "" if to_end_of_block else "};,"
    for token in _ITEM_TOKEN.finditer(code, start):
        if token[0].isalpha():
            # A comma ends a field or a variant, but in an item it only parts generic parameters.
            endings = endings.rstrip(",")
            continue
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if depth < 0 or (depth == 0 and token[0] in endings):
            return token.end()
    return len(code)


class _Scanner:
    """Reads the imports of one file from its text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = LineFinder(text)
        self._lines_of_tests = lines_of_tests(text)
        self._blocks = [_Braces("", False)]
        self._statements: list[Statement] = []
        self._defines: set[str] = set()
        self._paths_seen: set[tuple[str, str]] = set()
        self._function_follows = False
        self._file_attribute = ""

    def run(self) -> FileImports:
        for token in _TOKEN.finditer(blanked(_NOISE, self._text)):
            getattr(self, f"_on_{token.lastgroup}")(token)
        return FileImports(self._statements, defines=sorted(self._defines))

    def _on_open(self, token: re.Match[str]) -> None:
        block = self._blocks[-1]
        self._blocks.append(_Braces(block.scope, True) if self._function_follows else block)
        self._function_follows = False

    def _on_close(self, token: re.Match[str]) -> None:
        if len(self._blocks) > 1:
            self._blocks.pop()

    def _on_end(self, token: re.Match[str]) -> None:
        self._function_follows = False

    def _on_attribute(self, token: re.Match[str]) -> None:
        value = _PATH_VALUE.match(self._text, token.end())
        self._file_attribute = value[1] if value else ""

    def _on_function(self, token: re.Match[str]) -> None:
        self._function_follows = True

    def _on_module(self, token: re.Match[str]) -> None:
        """A declaration's module is its `#[path]` if it has one. An inline module is a name defined."""
        name, block = token["name"], self._blocks[-1]
        if token[0].endswith(";"):
            self._add(token, self._file_attribute or name, [("", name)], "submodule")
        elif block.scope.count("::") > _MAX_NESTING:
            raise RecursionError
        else:
            self._blocks.append(_Braces(f"{block.scope}::{name}".removeprefix("::"), block.in_function))
            self._defines.add(self._blocks[-1].scope)
        self._file_attribute = ""

    def _on_crate(self, token: re.Match[str]) -> None:
        name, *_, local = token["renaming"].split() * 2
        self._add(token, "crate" if name == "self" else f"::{name}", [("", local)], "import")

    def _on_use(self, token: re.Match[str]) -> None:
        if "$" in token["tree"].replace("$crate", ""):
            return
        groups: dict[str, list[tuple[str, str]]] = {}
        for path, alias in _flattened(token["tree"]):
            *parents, last = path
            if last == "self" and parents:
                *parents, last = parents
            is_whole = parents in ([], [""])
            module = "::".join([*parents, last] if is_whole else parents)
            groups.setdefault(module, []).append(("" if is_whole else last, alias or last))
        for module, names in groups.items():
            self._add(token, module, names, "reexport" if token["public"] else "import")

    def _on_path(self, token: re.Match[str]) -> None:
        key = (self._blocks[-1].scope, token[0])
        if key not in self._paths_seen:
            self._paths_seen.add(key)
            module, _, name = token[0].rpartition("::")
            self._add(token, module, [(name, token[0])], "implicit")

    def _add(self, token: re.Match[str], module: str, names: Names, form: Form) -> None:
        scope, in_function = self._blocks[-1]
        line = self._lines.at(token.start())
        statement = Statement(module, line, one_line(token[0]), names, form, False, in_function, scope)
        self._statements.append(statement._replace(in_test=line in self._lines_of_tests))


def _flattened(tree: str) -> Iterator[tuple[list[str], str]]:
    """Each path in `a::{b, c::{d as e}}`, with its alias. One that starts with `::` has an empty first part."""
    prefixes: list[list[str]] = [[]]
    words: list[str] = []
    for token in [*_TREE_TOKEN.findall(tree), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + words)
            words = []
        elif token in ",}":
            alias = words[-1] if words[-2:-1] == ["as"] else ""
            if path := words[:-2] if alias else words:
                yield prefixes[-1] + path, alias
            words = []
            if token == "}" and len(prefixes) > 1:
                prefixes.pop()
        elif token != "::":
            words.append(token)
        elif not words and not prefixes[-1]:
            words.append("")
        if len(prefixes) > _MAX_NESTING:
            raise RecursionError
