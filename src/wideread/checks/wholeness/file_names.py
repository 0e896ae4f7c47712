"""A public type that a change leaves in a file of another name, where the language forbids that."""

import re
from collections.abc import Iterator
from posixpath import basename, splitext

from wideread.checks.wholeness.change import ProjectChange
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.languages import language_in

# Only modifiers and the keyword can follow it, which rules out the word in an annotation or a comment.
_PUBLIC = re.compile(rb"(?:^|\s)public\s[a-z@ -]*\s*\Z")


def misnamed_files(change: ProjectChange) -> Iterator[Problem]:
    for path in change.written:
        origin = change.origin_of(path)
        if origin and _misplaced_types(origin, change.before):
            continue
        for found in _misplaced_types(path, change.after):
            yield Problem(
                kind="dangling_reference",
                text=found.name,
                detail=f"`{found.name}` is public, so its file must be named {found.name}{splitext(path)[1]}.",
                path=path,
                line=found.scope.line,
                certainty="certain",
            )


def _misplaced_types(path: str, index: Index) -> list[Definition]:
    language = language_in(path)
    if not (language and language.naming and language.naming().file_bears_its_name):
        return []
    file = index.names.resolved_file(path)
    if file is None or file.scope.has_errors:
        return []
    stem, source = splitext(basename(path))[0], index.snapshot.load(path).text.encode("utf-8", "replace")
    return [
        found
        for found in file.in_file
        if found.is_type and found.parent is file and found.name != stem
        if _PUBLIC.search(source[found.scope.start : found.scope.at])
    ]
