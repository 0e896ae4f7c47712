"""The record of Python."""

from wideread.languages.record import HASH, Imports, Language, lazy

PYTHON = Language(
    "python",
    "Python",
    (".py", ".pyi", ".pyw"),
    "tree_sitter_python:language",
    symbols=lazy("python.symbols:SYMBOLS"),
    metrics=lazy("python.tables:METRICS"),
    builtins=lazy("python.builtins:BUILTINS"),
    scopes=lazy("python.scopes:SCOPING"),
    signatures=lazy("python.signatures:SIGNATURES"),
    naming=lazy("python.naming:NAMING"),
    name_sources=lazy("python.name_sources:NAME_SOURCES"),
    entry_points=lazy("python.tables:ENTRY_POINTS"),
    review=lazy("python.tables:REVIEW"),
    security=lazy("python.tables:SECURITY"),
    test_cases=lazy("python.tables:CASES"),
    test_customs=lazy("python.tables:CUSTOMS"),
    libraries=lazy("python.tables:LIBRARIES"),
    imports=Imports(
        "python", lazy("python.imports:read"), lazy("python.resolver:PythonResolver"), run_on_load=True
    ),
    comments=HASH._replace(docstrings=True),
)
LANGUAGES = (PYTHON,)
