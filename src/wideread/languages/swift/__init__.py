"""The record of Swift."""

from wideread.languages.record import Language, lazy

# The grammar rejects the empty tuple as an argument, as in `.success(())`. A name of its length stands in.
EMPTY_TUPLE = (r"(?:(?<=\()|(?<=[,:] ))\(\)(?=[,)])", "_0")

SWIFT = Language(
    "swift",
    "Swift",
    (".swift",),
    "tree_sitter_swift:language",
    symbols=lazy("swift.tables:SYMBOLS"),
    metrics=lazy("swift.tables:METRICS"),
    builtins=lazy("swift.builtins:BUILTINS"),
    grammar_gaps=(EMPTY_TUPLE,),
)
LANGUAGES = (SWIFT,)
