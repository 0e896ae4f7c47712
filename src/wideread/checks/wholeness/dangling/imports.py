"""The imports that led to a file of the project, and now lead nowhere."""

import re
from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.unknown.evidence import name_sources_of
from wideread.domain.results import Problem
from wideread.index.imports.graph import Import
from wideread.index.index import Index
from wideread.languages.imports import Reach

_LINES_ABOVE = 12
_CATCHING = re.compile(r"\b(?:try|suppress|raises)\b")


def dangling(text: str, path: str, line: int, evidence: str, doubt: str) -> Problem:
    """`doubt` says why it may be no fault, and makes the problem only a possible one."""
    return Problem(
        kind="dangling_reference",
        text=text,
        detail=f"{evidence}, but {doubt}." if doubt else f"{evidence}.",
        path=path,
        line=line,
        certainty="possible" if doubt else "certain",
    )


def dangling_imports(change: ProjectChange) -> Iterator[Problem]:
    gone = set(change.replaced) - change.after.snapshot.files.keys()
    for path, statements in change.after.imports.imports.items():
        # A deleted file is still on the disk, so an import of it seems to lead outside the snapshot.
        failing = [
            statement
            for statement in statements
            if statement.reach in (Reach.UNRESOLVED, Reach.EXTERNAL) or statement.target in gone
        ]
        earlier = change.before.imports.imports.get(change.origin_of(path) or "", ())
        for statement in failing:
            same = [
                found for found in earlier if (found.module, found.form) == (statement.module, statement.form)
            ]
            was_ours = same and all(found.reach in (Reach.INTERNAL, Reach.OUTSIDE) for found in same)
            if was_ours and statement.form != "implicit":
                yield _problem(change, statement, same[0], gone)


def _problem(change: ProjectChange, statement: Import, earlier: Import, gone: set[str]) -> Problem:
    target, doubt = earlier.target, expected_failure(statement, change.after)
    if target in change.moves:
        fate = f"which was moved to {change.moves[target]}"
    elif target in gone:
        fate = "which was deleted"
    elif statement.path != earlier.path:
        fate = f"before this file was moved from {earlier.path}"
    else:
        fate = "and no longer does"
        doubt = doubt or ("" if target in change.replaced else "the build may still find it")
    if statement.reach is Reach.EXTERNAL and _is_newly_declared(statement.target, change):
        doubt = "a package of that name may take its place"
    said = f"The import of `{statement.module}` led to {target}, {fate}"
    return dangling(statement.module, statement.path, statement.line, said, doubt)


def expected_failure(statement: Import, index: Index) -> str:
    """Return a doubt if the code around an import catches its failure."""
    sources = name_sources_of(statement.path)
    *above, own = index.snapshot.load(statement.path).lines[
        max(0, statement.line - _LINES_ABOVE) : statement.line
    ]
    guard = sources and re.search(
        sources.optional_import, "\n".join([*above, own.removesuffix(own.lstrip())])
    )
    return "the code may expect that" if guard and _CATCHING.search(guard[0]) else ""


def _is_newly_declared(package: str, change: ProjectChange) -> bool:
    """Return True if the change writes a package's name into a file that is neither code nor prose."""
    return any(
        package in change.after.snapshot.load(path).lines[line - 1]
        for path in change.written
        if path not in change.after.imports.imports and not path.endswith((".md", ".rst"))
        for line in change.new_lines(path)
    )
