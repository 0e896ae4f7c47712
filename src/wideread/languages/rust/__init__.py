"""The record of Rust."""

from wideread.languages.record import Imports, Language, lazy

RUST = Language(
    "rust",
    "Rust",
    (".rs",),
    "tree_sitter_rust:language",
    symbols=lazy("rust.tables:SYMBOLS"),
    metrics=lazy("rust.tables:METRICS"),
    builtins=lazy("rust.builtins:BUILTINS"),
    scopes=lazy("rust.scopes:SCOPING"),
    signatures=lazy("rust.signatures:SIGNATURES"),
    naming=lazy("rust.naming:NAMING"),
    name_sources=lazy("rust.name_sources:NAME_SOURCES"),
    entry_points=lazy("rust.tables:ENTRY_POINTS"),
    review=lazy("rust.tables:REVIEW"),
    security=lazy("rust.tables:SECURITY"),
    test_cases=lazy("rust.tables:CASES"),
    test_customs=lazy("rust.tables:CUSTOMS"),
    libraries=lazy("rust.tables:LIBRARIES"),
    inline_tests=lazy("rust.imports:lines_of_tests"),
    imports=Imports("rust", lazy("rust.imports:read"), lazy("rust.resolver:RustResolver")),
)
LANGUAGES = (RUST,)
