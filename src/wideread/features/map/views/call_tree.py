"""Choosing where a diagram of calls starts, and which calls it shows: those that lead to the most code."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import count
from math import log2, sqrt
from typing import NamedTuple

from wideread.code.entry_points import EntryPoint, entry_points
from wideread.code.structure.calls import Callee, Calls, ResolvedCall
from wideread.index.index import Index
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.resolver import Resolver
from wideread.languages.scopes import CALLEE, EXPORT

_WEIGHTS = {"script": 0.3, "route": 0.8, "subcommand": 0.8, "main": 0.9}
_MOST_STARTS = 6
_FARTHEST_REACH = 150
# Each further start is worth this share of the one before, so that a few are told well.
_NEXT_START = 0.7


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
        sites = [site._replace(conditional=False) for site in file.sites if site.line >= entry.line]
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
            if value := resolver.lookup.member(Value("definition", (module,)), name):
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


@dataclass(eq=False)
class CallStep:
    """A call in the tree, with the calls chosen below it."""

    call: ResolvedCall
    level: int
    caller: "CallStep | None" = None
    title: str = ""
    order: int = 0
    children: "list[CallStep]" = field(default_factory=list)

    @property
    def callee(self) -> Callee:
        return self.call.callee

    def walk(self) -> "Iterator[CallStep]":
        """Yield this step and those below it in the order in which they run. The depth is bounded."""
        yield self
        for child in sorted(self.children, key=lambda step: step.order):
            yield from child.walk()


def identity(callee: Callee) -> Definition | str:
    return callee.definition or callee.external


class CallTree:
    """The calls that are worth showing. Each function's are shown once, where it is first reached."""

    def __init__(self, calls: Calls, starts: list[Start], depth: int) -> None:
        self._calls, self._depth = calls, depth
        self._reach = cache(self._find_reach)
        self.starts = sorted(starts, key=lambda start: -(start.weight**2) * self._size(start.callee))
        self.pairs, self.goes_deeper = self._within_depth()
        self._callers = Counter(callee for _, callee in self.pairs)

    def grow(self, admit: Callable[[CallStep], bool]) -> list[CallStep]:
        """`admit` is offered each call, the best first, and says whether there is room for it."""
        heap: list[tuple[float, int, CallStep]] = []
        ties, opened = count(), set()
        for rank, start in enumerate(self.starts[:_MOST_STARTS]):
            root = CallStep(ResolvedCall(start.callee, 0, False), 0, title=start.title)
            heap.append((-start.weight * _NEXT_START**rank * 100, next(ties), root))
        heapq.heapify(heap)
        shares = {step: -worth / 100 for worth, _, step in heap}
        roots = list(shares)
        while heap:
            _, _, step = heapq.heappop(heap)
            if step.caller:
                if not admit(step):
                    continue
                step.caller.children.append(step)
            if step.level < self._depth and identity(step.callee) not in opened:
                opened.add(identity(step.callee))
                for rank, (worth, child) in enumerate(self._offers(step)):
                    shares[child] = shares[step] * 0.93 ** (rank + 1)
                    heapq.heappush(heap, (-worth * shares[child], next(ties), child))
        return [root for root in roots if root.children]

    def _offers(self, step: CallStep) -> list[tuple[float, CallStep]]:
        first: dict[Definition | str, CallStep] = {}
        for order, call in enumerate(self._calls.made_by(step.callee)):
            child = first.setdefault(identity(call.callee), CallStep(call, step.level + 1, step, order=order))
            child.call = child.call._replace(conditional=child.call.conditional and call.conditional)
        return sorted(((self._worth(child), child) for child in first.values()), key=lambda offer: -offer[0])

    def _worth(self, step: CallStep) -> float:
        callee, caller = step.callee.definition, step.caller and step.caller.callee.definition
        worth = self._size(step.callee) * (0.75 if step.call.conditional else 1)
        if callee and caller and callee.path != caller.path:
            worth *= 1.2
        made = step.callee.receiver or callee
        if made and made.name.endswith(("Error", "Exception")):
            worth *= 0.3
        # What many call is a helper, and tells little about any one of them.
        return worth / sqrt(max(1, self._callers[identity(step.callee)] - 1))

    def _size(self, callee: Callee) -> float:
        return log2(1 + self._reach(callee))

    def _find_reach(self, start: Callee) -> int:
        seen, pending = {identity(start)}, [start]
        for callee in pending:
            for call in self._calls.made_by(callee):
                if identity(call.callee) not in seen:
                    seen.add(identity(call.callee))
                    pending.append(call.callee)
            if len(seen) >= _FARTHEST_REACH:
                return _FARTHEST_REACH
        return len(seen)

    def _within_depth(self) -> tuple[set[tuple[Definition | str, Definition | str]], bool]:
        """Every pair of caller and callee, and whether there are more beyond the depth."""
        level = [start.callee for start in self.starts]
        seen, pairs = set(level), set()
        for _ in range(self._depth):
            made = [(caller, call.callee) for caller in level for call in self._calls.made_by(caller)]
            pairs |= {(identity(caller), identity(callee)) for caller, callee in made}
            level = list({callee for _, callee in made} - seen)
            seen.update(level)
        return pairs, any(map(self._calls.made_by, level))
