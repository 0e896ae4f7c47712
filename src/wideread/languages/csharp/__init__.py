"""The record of C#."""

from wideread.languages.record import Imports, Language, lazy

CSHARP = Language(
    "csharp",
    "C#",
    (".cs",),
    "tree_sitter_c_sharp:language",
    symbols=lazy("csharp.tables:SYMBOLS"),
    metrics=lazy("csharp.tables:METRICS"),
    builtins=lazy("csharp.builtins:BUILTINS"),
    scopes=lazy("csharp.scopes:SCOPING"),
    signatures=lazy("csharp.signatures:SIGNATURES"),
    naming=lazy("csharp.naming:NAMING"),
    name_sources=lazy("csharp.name_sources:NAME_SOURCES"),
    entry_points=lazy("csharp.tables:ENTRY_POINTS"),
    review=lazy("csharp.tables:REVIEW"),
    security=lazy("csharp.tables:SECURITY"),
    test_cases=lazy("csharp.tables:CASES"),
    test_customs=lazy("csharp.tables:CUSTOMS"),
    imports=Imports(
        "csharp", lazy("csharp.imports:read"), lazy("csharp.resolver:CSharpResolver"), needs_tree=True
    ),
)
LANGUAGES = (CSHARP,)
