"""The record of Java. This folder also holds what Java shares with Kotlin."""

from wideread.languages.record import Imports, Language, lazy

JAVA = Language(
    "java",
    "Java",
    (".java",),
    "tree_sitter_java:language",
    symbols=lazy("java.tables:SYMBOLS"),
    metrics=lazy("java.tables:METRICS"),
    builtins=lazy("java.builtins:BUILTINS"),
    scopes=lazy("java.scopes:SCOPING"),
    signatures=lazy("java.signatures:SIGNATURES"),
    naming=lazy("java.naming:NAMING"),
    name_sources=lazy("java.name_sources:NAME_SOURCES"),
    entry_points=lazy("java.tables:ENTRY_POINTS"),
    review=lazy("java.tables:REVIEW"),
    security=lazy("java.tables:SECURITY"),
    test_cases=lazy("java.tables:CASES"),
    test_customs=lazy("java.tables:CUSTOMS"),
    libraries=lazy("java.tables:LIBRARIES"),
    imports=Imports("jvm", lazy("java.imports:read"), lazy("java.resolver:JvmResolver")),
)
LANGUAGES = (JAVA,)
