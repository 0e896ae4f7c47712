"""Java and Kotlin: the package, the imports, the top-level names, and the names used without an import.

A scanner, because the Kotlin grammar loses whole files to one construct that it lacks.
"""

import re
from collections.abc import Iterator

from wideread.languages.imports import FileImports, LineFinder, Statement, blanked, one_line

_NOISE = re.compile(
    r'''//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"""(?s:.*?)(?:"{3,}|\Z)|"(?>(?:[^"\\\n]++|\\.)*)"?'''
    r"|'(?:\\.\w{0,4}|[^'\\\n])'"
)
_HEADER = re.compile(
    r"(?:^|(?<=;))[ \t]*+(?P<all>(?P<keyword>package|import)[ \t]++(?:static\s++|module[ \t]++(?=\w))?"
    r"(?P<name>[\w$`]++(?>(?:\s*+\.\s*+[\w$`*]++)*))(?:[ \t]++as[ \t]++(?P<alias>[\w`]++))?)",
    re.M,
)
_FACADE = re.compile(r'@file:\s*JvmName\(\s*"(\w+)"')
_TYPE = r"\b(?<![.:])(?:class|interface|enum|record|object|typealias)\s++(?!class\b)(?P<type>\w++)"
_GENERICS = r"<(?>(?:[^<>\n]|<(?>(?:[^<>\n]|<[^<>\n]*+>)*)>)*)>"
_MEMBER = (
    rf"\b(?:fun|val|var)\b\s*+(?!interface\b)(?:{_GENERICS}\s*+)?"
    rf"(?>(?:\w++(?:{_GENERICS})?\??\.)*)(?P<member>\w++)"
)
_JAVA_STRUCTURE = re.compile(rf"[{{}}]|{_TYPE}")
_KOTLIN_STRUCTURE = re.compile(rf"[{{}}()]|{_TYPE}|{_MEMBER}")
_TYPE_USE = r"\b(?<![.$])((?>(?:[a-z]\w*+\.){1,12})[A-Z]\w*+|[A-Z]\w*+)"
_JAVA_USE = re.compile(_TYPE_USE)
_KOTLIN_USE = re.compile(_TYPE_USE + r"|\b([a-z]\w*+)(?=[ \t]*+[({])")


def read(path: str, text: str, tree: object) -> FileImports:
    is_java = path.endswith(".java")
    code = blanked(_NOISE, text)
    lines = LineFinder(code)
    package, statements, body = "", [], 0
    for header in _HEADER.finditer(code):
        name, body = "".join(header["name"].replace("`", "").split()), header.end()
        if header["keyword"] == "package":
            package = name
            continue
        last = name.rpartition(".")[2]
        names = [(last, (header["alias"] or last).strip("`"))]
        statements.append(Statement(name, lines.at(header.start("all")), one_line(header["all"]), names))
    declared = list(_declarations(code, _JAVA_STRUCTURE if is_java else _KOTLIN_STRUCTURE))
    known = {name for name, _ in declared} | {statement.names[0][1] for statement in statements}
    for use in (_JAVA_USE if is_java else _KOTLIN_USE).finditer(code, body):
        if use[0] not in known:
            known.add(use[0])
            statements.append(Statement(use[0], lines.at(use.start()), use[0], form="implicit"))
    shared = {name for name, is_shared in declared if is_shared} | set(_FACADE.findall(text, 0, body))
    return FileImports(statements, package, sorted(shared))


def _declarations(code: str, structure: re.Pattern[str]) -> Iterator[tuple[str, bool]]:
    """Each declared name, and whether other files of the package can see it."""
    depth = 0
    for token in structure.finditer(code):
        if token.lastgroup is None:
            depth = max(0, depth + (1 if token[0] in "{(" else -1))
        else:
            modifiers = code[max(0, token.start() - 60) : token.start()].rpartition("\n")[2]
            yield token[token.lastgroup], depth == 0 and "private" not in modifiers.split()
