"""The includes of C and C++. The preprocessor goes by lines, so this needs no parse."""

import re

from wideread.languages.imports import FileImports, LineFinder, Statement, one_line

_TOKEN = re.compile(
    r"""^[ \t]*+#[ \t]*+(?:(?:include(?:_next)?|import)\b[ \t]*+(?P<header>"[^"\n]++"|<[^>\n]++>|\w++)"""
    r"""|(?P<opens>if(?:n?def)?)\b(?P<never>[ \t]++0[ \t]*+(?=$|/))?|(?P<other>else|elif)|(?P<ends>endif))"""
    r"""|//(?>(?:\\\n|[^\n])*)|/\*(?s:.*?)(?:\*/|\Z)|R"(?P<mark>\w{0,16})\((?s:.*?)(?:\)(?P=mark)"|\Z)"""
    r"""|"(?>(?:[^"\\\n]++|\\(?s:.))*)"?|'(?:\\.|[^'\\\n])'""",
    re.M,
)


def read(path: str, text: str, tree: object) -> FileImports:
    """A statement's module keeps its quotes or brackets. Every branch counts, but for `#if 0`."""
    lines = LineFinder(text)
    statements = []
    depth = 0
    disabled_at: int | None = None
    for token in _TOKEN.finditer(text):
        if token.lastgroup is None:
            continue
        if token["header"] and disabled_at is None:
            statements.append(Statement(token["header"], lines.at(token.start()), one_line(token[0])))
        elif token["opens"]:
            depth += 1
            disabled_at = disabled_at or (depth if token["never"] else None)
        elif token["other"] or token["ends"]:
            disabled_at = None if disabled_at == depth else disabled_at
            depth = max(0, depth - bool(token["ends"]))
    return FileImports(statements)
