"""Where a diagram of calls starts: at the entry points, or in the file that is the target."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from wideread.code.entry_points import EntryPoint, entry_points
from wideread.code.structure.calls import Callee, Calls
from wideread.code.structure.definitions import Definition, Value
from wideread.code.structure.resolver import Resolver
from wideread.index.index import Index
from wideread.languages.scopes import CALLEE, EXPORT

_WEIGHTS = {"script": 0.3, "route": 0.8, "subcommand": 0.8, "main": 0.9}


class Start(NamedTuple):
    callee: Callee
    title: str
    weight: float = 1


def starts_of(index: Index, resolver: Resolver, calls: Calls, only: Definition | None) -> list[Start]:
    """Those that make a call which resolves, in one file or in any. Scripts on the side are a last resort."""
    importers = Counter(each.target for each in index.imports.edges if each.path in resolver.files)
    most = max(importers.values(), default=1)

    def weight(entry: EntryPoint, callee: Callee) -> float:
        """Of all that a library offers, its core is what the rest of it imports."""
        if entry.kind == "library" and callee.definition:
            return 0.3 + 0.4 * importers[callee.definition.path] / most
        return _WEIGHTS.get(entry.kind, 1)

    found = [
        Start(callee, _title(entry), weight(entry, callee))
        for entry in entry_points(index)
        if (file := resolver.files.get(entry.path)) and only in (None, file)
        for callee in _entered(resolver, calls, file, entry)
    ]
    if only:
        found += _uncalled(resolver, calls, only)
    unique: dict[Definition | None, Start] = {}
    for start in found:
        if calls.made_by(start.callee):
            unique.setdefault(start.callee.definition, start)
    starts = [each for each in unique.values() if not _only_forwards(calls, each, unique)]
    return [each for each in starts if not each.title.startswith("script")] or starts or list(unique.values())


def _title(entry: EntryPoint) -> str:
    return f"{entry.kind} {entry.name or (entry.symbol if entry.kind == 'subcommand' else entry.path)}"


def _only_forwards(calls: Calls, start: Start, starts: dict[Definition | None, Start]) -> bool:
    """As `__main__.py` does to the function that is also the command."""
    is_file = start.callee.definition is not None and start.callee.definition.kind == "file"
    return is_file and all(call.callee.definition in starts for call in calls.made_by(start.callee))


def _entered(resolver: Resolver, calls: Calls, file: Definition, entry: EntryPoint) -> Iterator[Callee]:
    if entry.kind == "library":
        yield from _exported(resolver, calls, file)
    elif entry.symbol:
        here = [each for each in file.in_file if each.name == entry.symbol and each.scope.line >= entry.line]
        scope = _scope_at(file, entry.line)
        # A route may name a handler that is written elsewhere; a method cannot be named from outside.
        value = resolver.value(scope, f"{entry.symbol}.{CALLEE}")
        if entry.kind == "route" and value and value.kind == "definition" and value.of[0].is_type:
            yield from _usable(resolver, calls, value)  # A view that is a class.
            return
        named = calls.callee(value)
        is_declared = here and here[0].kind == "function" and (not named or file.scoping.routes_decorate)
        if is_declared or named or entry.kind != "route":
            yield Callee(here[0]) if is_declared else named or Callee(file)
    elif entry.kind == "route":
        nameless = (each for each in reversed(file.in_file) if each.kind == "function" and not each.name)
        yield from [Callee(each) for each in nameless if each.scope.line == entry.line][-1:]
    elif entry.kind in ("main", "script") and entry.line > 1:
        # The guard holds for a file that is run.
        sites = [each._replace(conditional=False) for each in file.sites if each.line >= entry.line]
        yield Callee(replace(file, scope=replace(file.scope, sites=sites)))
    else:
        yield Callee(file)


def _scope_at(file: Definition, line: int) -> Definition:
    return next((each for each in file.in_file for site in each.sites if site.line == line), file)


def _exported(resolver: Resolver, calls: Calls, file: Definition) -> Iterator[Callee]:
    files = [file, *resolver.modules.opened(file)]
    for each in files:
        own = [name.removeprefix(EXPORT) for name in each.scope.names if name.startswith(EXPORT)]
        for name in [*own, *resolver.modules.reexported(each)]:
            if value := resolver.member(Value("definition", (each,)), name):
                yield from _usable(resolver, calls, value)
    yield Callee(file)


def _usable(resolver: Resolver, calls: Calls, value: Value) -> Iterator[Callee]:
    """A function, or the public methods of a class or an object."""
    if value.kind == "definition":
        owner = value.of[0]
        yield from filter(None, [calls.callee(value)])
        methods = (named[-1] for named in resolver.hierarchy.members(owner).values() if owner.kind != "file")
        yield from (Callee(each, owner) for each in methods if each.kind == "function" and each.is_public)


def _uncalled(resolver: Resolver, calls: Calls, file: Definition) -> list[Start]:
    """The functions that nothing in the file calls; or all of them, if they only call each other."""
    functions = [
        Callee(each, resolver.hierarchy.owner_of(each))
        for each in file.in_file
        if each is file or (each.name and each.kind in ("function", "constructor"))
    ]
    called = {
        call.callee.definition
        for each in functions
        for call in calls.made_by(each)
        if call.callee.definition is not each.definition
    }
    active = [each for each in functions if calls.made_by(each)]
    roots = [each for each in active if each.definition not in called] or active
    return [Start(each, "", 0.6 if each.definition and each.definition.is_public else 0.3) for each in roots]
