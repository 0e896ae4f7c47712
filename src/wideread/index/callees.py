"""The project's definitions that some lines call."""

from collections.abc import Iterator

from wideread.index.names.symbols import Defined, Names
from wideread.languages.scopes import CALLEE


def called_from(names: Names, path: str, first: int, last: int) -> Iterator[Defined]:
    """Yield what the calls on these lines are known to reach, and the bases of a class that is declared there."""
    file = names.resolved_file(path)
    for scope in file.in_file if file else ():
        if scope.parent and not (scope.scope.line <= last and first <= scope.scope.end_line):
            continue
        values = [
            names.resolver.value(scope, f"{site.callee}.{CALLEE}", None, site.at)
            for site in scope.sites
            if first <= site.line <= last and not site.callee.startswith("#")
        ]
        if scope.parent and first <= scope.scope.line:
            values += [names.resolver.value(scope.parent, base) for base, _ in scope.scope.bases]
        for value in values:
            if value and value.kind == "definition":
                yield from (names.defined(found) for found in value.of[:1] if found.name)
