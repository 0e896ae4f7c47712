"""The project's definitions that some lines call."""

from collections.abc import Iterator

from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.languages.scopes import CALLEE

_MOST_FILES_WITH_A_NAME = 12
_MOST_NAMESAKES = 2

Callee = tuple[str, int, int]
"""A definition's file, and its first and last lines."""


def called_from(index: Index, path: str, first: int, last: int) -> Iterator[Callee]:
    """Yield what the calls on these lines are known to reach, and the bases of a class that is declared there."""
    names = index.names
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
                yield from (names.defined(found)[:3] for found in value.of[:1] if found.name)


def named_as_called_from(index: Index, path: str, first: int, last: int) -> Iterator[Callee]:
    """Yield what bears the name of a call on these lines, if that is rare. It spares resolving every import."""
    file = index.search.scopes([path]).get(path)
    sites = (site for scope in (file.in_file if file else ()) for site in scope.sites)
    for name in dict.fromkeys(site.callee.rpartition(".")[2] for site in sites if first <= site.line <= last):
        namesakes = [
            (holder, symbol.line, symbol.end_line)
            for holder, symbol in index.definitions(name, _MOST_FILES_WITH_A_NAME)
            if hinted_role(holder) is Role.SOURCE
        ]
        yield from namesakes if len(namesakes) <= _MOST_NAMESAKES else ()
