"""The entry points that a source file declares itself. Patterns find them, so no file is parsed for this."""

import re
from collections.abc import Iterator

from wideread.index.extract import Extractor
from wideread.index.syntax.languages import LANGUAGES, language_of

Mark = tuple[int, str, str, str]
"""The line, symbol, kind and name of an `EntryPoint`."""

_VERBS = "get|post|put|patch|delete"
_PATH = r"""\(\s*+[rf]?["'`](?P<name>/[^"'`\n]{0,200})["'`]"""
_HANDLER = r"(?:[^\n(){}]{0,200},)?\s*+(?:(?P<symbol>[\w.]++)\s*+\))?"
_SPRING = (
    r"^[ \t]*+@(?P<verb>Get|Post|Put|Patch|Delete)Mapping\b(?:\([^\"\n)]*+(?:\"(?P<name>[^\"\n]*+)\")?.*+)?"
    r"(?:\s*+@.*+){0,9}[^(]{0,300}?\b(?P<symbol>\w++)\("
)
# Another list of patterns, as `include(…)` and `admin.site.urls` give, is no view.
_DJANGO = (
    r"""^(?:urlpatterns\b[^\n\[]*+\[)?[ \t]*+(?:re_path|path|url)\(\s*+r?["']\^?(?P<relative>[^"'\n]{0,200}?)\$?["']"""
    r"\s*+,\s*+(?!include\b|[\w.]+\.urls\b)(?:[\w.]++(?<!\.as_view)(?:\([^()\n]*+\))?\(\s*+){0,3}"
    r"(?P<symbol>[\w.]+?)(?:\.as_view\(|\s*+[,)])"
)
_C = [("main", "main", r"^(?:(?:static |extern )?(?:int|void)\s++)(?P<symbol>w?main)\s*+\([^;{]{0,300}\{")]
_JAVASCRIPT = [
    ("#!", "script", r"\A#!.*\b(?:node|deno|bun|tsx)\b"),
    ("require.main", "main", r"^if \(require\.main ===? module\)"),
    (
        "",
        "web app",
        r"^(?:export )?(?:const|let|var) \w++(?:: \w++)? = (?:await )?"
        r"(?P<name>express|[fF]astify|new Koa|new Hono|(?:https?\.)?createServer)\(",
    ),
    ("NestFactory", "web app", r"^[^/*\n]*\b(?P<name>NestFactory)\.create\b"),
    ("", "route", rf"^[ \t]*+(?:app|server|fastify|\w*[rR]outer)\.(?P<verb>{_VERBS}){_PATH}\s*+,{_HANDLER}"),
]
# For each language: a word that spares most files the search, the kind, and the pattern.
_PATTERNS = {
    "python": [
        (
            ".command",
            "subcommand",
            r"""^@[\w.]+\.command\b(?:\(["'](?P<name>[\w-]++))?(?s:.){0,2000}?^(?:async )?def (?P<symbol>\w++)""",
        ),
        ("urlpatterns", "route", _DJANGO),
        ("__main__", "main", r"""^if\s++\(?__name__\s*+==\s*+["']__main__["']"""),
        (
            "",
            "web app",
            r"^\w++(?:: \w++)? = (?:\w++\.)?"
            r"(?P<name>Flask|FastAPI|Starlette|Quart|Sanic|Litestar|Bottle|get_[wa]sgi_application)\(",
        ),
        (
            "@",
            "route",
            rf"^[ \t]*+@[\w.]+\.(?P<verb>{_VERBS}|route|websocket){_PATH}(?s:.){{0,600}}?\bdef (?P<symbol>\w++)",
        ),
    ],
    "javascript": _JAVASCRIPT,
    "typescript": _JAVASCRIPT,
    "go": [
        ("package main", "main", r"^func (?P<symbol>main)\(\)"),
        ("", "route", rf"^[ \t]*+[\w.]+\.(?P<verb>HandleFunc|(?i:{_VERBS})){_PATH}\s*+,{_HANDLER}"),
    ],
    "rust": [
        ("fn main", "main", r"^(?:pub )?(?:async )?fn (?P<symbol>main)\("),
        ("#[", "route", rf"^#\[(?P<verb>{_VERBS}){_PATH}(?s:.){{0,300}}?\bfn (?P<symbol>\w++)"),
    ],
    "java": [
        ("void main", "main", r"^[ \t]*+(?:(?:public|static|final) )++void (?P<symbol>main)\s*+\("),
        ("Mapping", "route", _SPRING),
    ],
    "kotlin": [
        ("fun main", "main", r"^[ \t]*+(?:@JvmStatic )?(?:suspend )?fun (?P<symbol>main)\("),
        ("Mapping", "route", _SPRING),
    ],
    "csharp": [("Main", "main", r"^[ \t]*+(?:\w++ )?static (?:async )?[\w<>]++ (?P<symbol>Main)\(")],
    "c": _C,
    "cpp": _C,
    "ruby": [
        ("__FILE__", "main", r"^if (?:__FILE__ == \$(?:0|PROGRAM_NAME)|\$(?:0|PROGRAM_NAME) == __FILE__)")
    ],
}
# An example in a docstring or a comment starts nothing.
_PYTHON_PROSE = r'''#.*|"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+\''''
_OTHER_PROSE = r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|`[^`]*+`|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""


def _marks(path: str, text: str, tree: object) -> list[Mark]:
    language = language_of(path)
    name = language.name if language else ""
    found = [
        (kind, match)
        for word, kind, pattern in _PATTERNS.get(name, ())
        if word in text
        for match in re.finditer(pattern, text, re.M)
    ]
    if not found:
        return []
    prose = list(_long_spans(_PYTHON_PROSE if name == "python" else _OTHER_PROSE, text))
    return sorted(
        _mark(kind, match) for kind, match in found if not any(match.start() in span for span in prose)
    )


def _long_spans(pattern: str, text: str) -> Iterator[range]:
    return (range(each.start() + 1, each.end()) for each in re.finditer(pattern, text) if "\n" in each[0])


def _mark(kind: str, match: re.Match[str]) -> Mark:
    groups = match.groupdict("")
    verb = groups.get("verb", "").upper()
    method = verb if verb.lower() in _VERBS.split("|") else ""
    written = f"/{groups['relative']}" if "relative" in groups else groups.get("name", "")
    name = f"{method} {written.removeprefix('new ')}".strip()
    return match.string.count("\n", 0, match.start()) + 1, groups.get("symbol", ""), kind, name


ENTRY_MARKS = Extractor("entry-marks", _marks, frozenset(language.name for language in LANGUAGES))
"""Add it to another `Index.extract` call, and `entry_points` will have no source left to read."""
