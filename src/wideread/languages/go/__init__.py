"""The record of Go."""

from wideread.languages.record import Imports, Language, lazy

GO = Language(
    "go",
    "Go",
    (".go",),
    "tree_sitter_go:language",
    symbols=lazy("go.tables:SYMBOLS"),
    metrics=lazy("go.tables:METRICS"),
    builtins=lazy("go.builtins:BUILTINS"),
    scopes=lazy("go.scopes:SCOPING"),
    signatures=lazy("go.signatures:SIGNATURES"),
    naming=lazy("go.naming:NAMING"),
    name_sources=lazy("go.name_sources:NAME_SOURCES"),
    entry_points=lazy("go.tables:ENTRY_POINTS"),
    review=lazy("go.tables:REVIEW"),
    security=lazy("go.tables:SECURITY"),
    test_cases=lazy("go.tables:CASES"),
    test_customs=lazy("go.tables:CUSTOMS"),
    libraries=lazy("go.tables:LIBRARIES"),
    imports=Imports(
        "go", lazy("go.imports:read"), lazy("go.resolver:GoResolver"), needs_tree=True, whole_folders=True
    ),
)
LANGUAGES = (GO,)
