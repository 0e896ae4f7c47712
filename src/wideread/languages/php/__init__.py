"""The record of PHP."""

from wideread.languages.record import Imports, Language, lazy

PHP = Language(
    "php",
    "PHP",
    (".php", ".phtml"),
    "tree_sitter_php:language_php",
    symbols=lazy("php.tables:SYMBOLS"),
    metrics=lazy("php.tables:METRICS"),
    builtins=lazy("php.builtins:BUILTINS"),
    scopes=lazy("php.scopes:SCOPING"),
    review=lazy("php.tables:REVIEW"),
    security=lazy("php.tables:SECURITY"),
    test_cases=lazy("php.tables:CASES"),
    test_customs=lazy("php.tables:CUSTOMS"),
    imports=Imports(
        "php", lazy("php.imports:read"), lazy("php.resolver:PhpResolver"), needs_tree=True, autoloads=True
    ),
)
LANGUAGES = (PHP,)
