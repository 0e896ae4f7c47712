"""The record of C, and that of C++, which shares most of its aspects."""

import re

from wideread.languages.record import Imports, Language, lazy

_CPP_ONLY = (
    r"^[ \t]*(?:namespace[ \t]+[\w{]|template[ \t]*<|class[ \t]\w[ \t\w]*+(?:[:;{]|$)"
    r"|using[ \t]+\w+[ \t]*[=:]"
    r"|(?:public|protected|private):|#[ \t]*include[ \t]*<\w+>|(?:\w+[ \t]+)?\w+::\w)"
)


def _cpp_header(path: str, text: str) -> Language | None:
    return CPP if path.endswith(".h") and re.search(_CPP_ONLY, text, re.M) else None


C = Language(
    "c",
    "C",
    (".c", ".h"),
    "tree_sitter_c:language",
    symbols=lazy("c.symbols:SYMBOLS"),
    metrics=lazy("c.tables:METRICS"),
    builtins=lazy("c.builtins:BUILTINS"),
    scopes=lazy("c.scopes:SCOPING"),
    entry_points=lazy("c.tables:ENTRY_POINTS"),
    review=lazy("c.tables:REVIEW"),
    security=lazy("c.tables:SECURITY"),
    test_customs=lazy("c.tables:CUSTOMS"),
    libraries=lazy("c.tables:LIBRARIES"),
    imports=Imports("c", lazy("c.imports:read"), lazy("c.resolver:IncludeResolver")),
    grammar_gaps=((r"\bva_arg\([^()\n]*\)", "0"), (r"(?m)^[A-Z][A-Z0-9_]+ (?=\w+[ *]+\w)", "")),
    variant=_cpp_header,
)
CPP = C._replace(
    name="cpp",
    title="C++",
    files=tuple(".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tcc .tpp .C".split()),
    grammar="tree_sitter_cpp:language",
    metrics=lazy("c.tables:CPP_METRICS"),
    review=lazy("c.tables:CPP_REVIEW"),
)
LANGUAGES = (C, CPP)
