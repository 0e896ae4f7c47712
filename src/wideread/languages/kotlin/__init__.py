"""The record of Kotlin."""

from wideread.languages.java import JAVA
from wideread.languages.record import Language, lazy

KOTLIN = Language(
    "kotlin",
    "Kotlin",
    (".kt", ".kts"),
    "tree_sitter_kotlin:language",
    symbols=lazy("kotlin.tables:SYMBOLS"),
    metrics=lazy("kotlin.tables:METRICS"),
    builtins=lazy("kotlin.builtins:BUILTINS"),
    scopes=lazy("kotlin.scopes:SCOPING"),
    signatures=lazy("kotlin.signatures:SIGNATURES"),
    naming=lazy("kotlin.naming:NAMING"),
    name_sources=lazy("kotlin.name_sources:NAME_SOURCES"),
    entry_points=lazy("kotlin.tables:ENTRY_POINTS"),
    review=lazy("kotlin.tables:REVIEW"),
    security=lazy("kotlin.tables:SECURITY"),
    test_cases=lazy("kotlin.tables:CASES"),
    imports=JAVA.imports,
    test_customs=JAVA.test_customs,
    libraries=JAVA.libraries,
)
LANGUAGES = (KOTLIN,)
