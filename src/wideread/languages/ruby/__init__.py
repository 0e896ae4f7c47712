"""The record of Ruby."""

from wideread.languages.record import HASH, Imports, Language, lazy

RUBY = Language(
    "ruby",
    "Ruby",
    (".rb", ".rake", ".gemspec", ".ru", "Rakefile", "Gemfile"),
    "tree_sitter_ruby:language",
    symbols=lazy("ruby.tables:SYMBOLS"),
    metrics=lazy("ruby.tables:METRICS"),
    builtins=lazy("ruby.builtins:BUILTINS"),
    scopes=lazy("ruby.scopes:SCOPING"),
    entry_points=lazy("ruby.tables:ENTRY_POINTS"),
    review=lazy("ruby.tables:REVIEW"),
    security=lazy("ruby.tables:SECURITY"),
    test_cases=lazy("ruby.tables:CASES"),
    test_customs=lazy("ruby.tables:CUSTOMS"),
    comments=HASH,
    imports=Imports(
        "ruby",
        lazy("ruby.imports:read"),
        lazy("ruby.resolver:RubyResolver"),
        needs_tree=True,
        run_on_load=True,
        autoloads=True,
    ),
)
LANGUAGES = (RUBY,)
