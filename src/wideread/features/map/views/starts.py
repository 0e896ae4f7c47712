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
    """A function or file from which calls are followed, such as an entry point."""

    callee: Callee
    title: str
    weight: float = 1


def starts_of(index: Index, resolver: Resolver, calls: Calls, only: Definition | None) -> list[Start]:
    """Return the starts that make a resolved call, in one file or in any. Side scripts are a last resort."""
    importers = Counter(edge.target for edge in index.imports.edges if edge.path in resolver.files)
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
    starts = [start for start in unique.values() if not _only_forwards(calls, start, unique)]
    return (
        [start for start in starts if not start.title.startswith("script")] or starts or list(unique.values())
    )


def _title(entry: EntryPoint) -> str:
    return f"{entry.kind} {entry.name or (entry.symbol if entry.kind == 'subcommand' else entry.path)}"


def _only_forwards(calls: Calls, start: Start, starts: dict[Definition | None, Start]) -> bool:
    """Return True for a file that only calls other starts, as `__main__.py` calls the command."""
    is_file = start.callee.definition is not None and start.callee.definition.kind == "file"
    return is_file and all(call.callee.definition in starts for call in calls.made_by(start.callee))


def _entered(resolver: Resolver, calls: Calls, file: Definition, entry: EntryPoint) -> Iterator[Callee]:
    if entry.kind == "library":
        yield from _exported(resolver, calls, file)
    elif entry.symbol:
        here = [
            definition
            for definition in file.in_file
            if definition.name == entry.symbol and definition.scope.line >= entry.line
        ]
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
        nameless = (inner for inner in reversed(file.in_file) if inner.kind == "function" and not inner.name)
        yield from [Callee(function) for function in nameless if function.scope.line == entry.line][-1:]
    elif entry.kind in ("main", "script") and entry.line > 1:
        # The guard holds for a file that is run.
        sites = [inner._replace(conditional=False) for inner in file.sites if inner.line >= entry.line]
        yield Callee(replace(file, scope=replace(file.scope, sites=sites)))
    else:
        yield Callee(file)


def _scope_at(file: Definition, line: int) -> Definition:
    return next((inner for inner in file.in_file for site in inner.sites if site.line == line), file)


def _exported(resolver: Resolver, calls: Calls, file: Definition) -> Iterator[Callee]:
    files = [file, *resolver.modules.opened(file)]
    for module in files:
        own = [name.removeprefix(EXPORT) for name in module.scope.names if name.startswith(EXPORT)]
        for name in [*own, *resolver.modules.reexported(module)]:
            if value := resolver.member(Value("definition", (module,)), name):
                yield from _usable(resolver, calls, value)
    yield Callee(file)


def _usable(resolver: Resolver, calls: Calls, value: Value) -> Iterator[Callee]:
    """Yield a function, or the public methods of a class or an object."""
    if value.kind == "definition":
        owner = value.of[0]
        yield from filter(None, [calls.callee(value)])
        methods = (named[-1] for named in resolver.hierarchy.members(owner).values() if owner.kind != "file")
        yield from (
            Callee(method, owner) for method in methods if method.kind == "function" and method.is_public
        )


def _uncalled(resolver: Resolver, calls: Calls, file: Definition) -> list[Start]:
    """The functions that nothing in the file calls; or all of them, if they only call each other."""
    functions = [
        Callee(inner, resolver.hierarchy.owner_of(inner))
        for inner in file.in_file
        if inner is file or (inner.name and inner.kind in ("function", "constructor"))
    ]
    called = {
        call.callee.definition
        for function in functions
        for call in calls.made_by(function)
        if call.callee.definition is not function.definition
    }
    active = [function for function in functions if calls.made_by(function)]
    roots = [function for function in active if function.definition not in called] or active
    return [
        Start(function, "", 0.6 if function.definition and function.definition.is_public else 0.3)
        for function in roots
    ]
