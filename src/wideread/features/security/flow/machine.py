"""What the parts of the interpreter share. They reach each other through its abstract methods."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import count

from wideread.features.security.flow.ir import Node
from wideread.features.security.flow.rulebook import Route, Rulebook
from wideread.features.security.flow.state import Cells, Kind, State, Thing, joined, with_proofs
from wideread.features.security.flow.values import (
    Arguments,
    Module,
    Scope,
    Taint,
    Value,
    any_of,
    equality,
    mixed,
    part_of,
)
from wideread.features.security.model import Hit, Step

_MAX_NAME = 160
_CELLS_PER_STEP = 20


class PathEnded(Exception):
    """By a return, a raise or a jump. The state has been handed to whoever carries on."""


class OutOfSteps(Exception):
    pass


@dataclass
class Loop:
    broken: list[State] = field(default_factory=list)
    continued: list[State] | None = None
    """None for a block, which `continue` passes through."""


@dataclass
class Frame:
    scope: Scope
    line: int
    returns: list[tuple[Value, State, int]] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)


class Machine(ABC):
    def __init__(self, rules: Rulebook) -> None:
        self.rules = rules
        self.settled: Cells = {}
        self.state = State(self.settled)
        self.frame = Frame(Scope("", None), 0)
        self.catchers: list[list[State]] = []
        """For each enclosing `try`, the states in which something was raised."""
        self.steps_left = 0
        self.fixed_source = ""
        """One that the current handler's route leaves only one value for."""
        self.hits: dict[tuple[str, str, int], Hit] = {}
        self.bounds: dict[Step, None] = {}
        self.registered: dict[int, tuple[Route, Arguments]] = {}
        """Functions that were passed to a route, by their `id`."""
        self._noted: set[tuple[str, str]] = set()
        self._refs = count()

    @abstractmethod
    def evaluate(self, node: Node) -> Value: ...

    @abstractmethod
    def execute(self, statements: list[Node]) -> None: ...

    @abstractmethod
    def assign(self, target: Node, value: Value) -> None: ...

    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def imported(self, module: Module, member: str) -> Value: ...

    @abstractmethod
    def words_of(self, path: str) -> frozenset[str]: ...

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def fork(self) -> State:
        self.spend(len(self.state.cells) // _CELLS_PER_STEP)
        return self.state.copy()

    def step(self, what: str) -> Step:
        return Step(self.frame.scope.path, self.frame.line, what)

    def note_bound(self, what: str) -> None:
        """Once for each file, as one costly function is often called from many lines."""
        step = self.step(what)
        if (step.path, what) not in self._noted:
            self._noted.add((step.path, what))
            self.bounds[step] = None

    def attempt(self, state: State, action: Callable[..., object], *arguments: object) -> State | None:
        """The state after the action, unless its path ends."""
        self.state = state
        try:
            action(*arguments)
        except PathEnded:
            return None
        return self.state

    def resume(self, states: Iterable[State | None]) -> None:
        state = joined(states)
        if state is None:
            raise PathEnded
        self.state = state

    def throw(self) -> PathEnded:
        if self.catchers:
            self.catchers[-1].append(self.fork())
        return PathEnded()

    def assume(self, condition: Value, truth: bool) -> None:
        # Data that is false is empty.
        self.state.assume(condition.if_true if truth else condition.if_false | equality(condition))

    def new(self, thing: Thing, name: str = "") -> Value:
        ref = next(self._refs)
        self.state.cells[ref] = thing
        return Value(refs=(ref,), name=name)

    def sequence(self, items: Iterable[Value], rest: Value | None = None, kind: Kind = "list") -> Value:
        return self.new(Thing(kind, dict(enumerate(items)), rest))

    def things(self, value: Value) -> list[Thing]:
        return [self.state.thing(ref) for ref in value.refs]

    def whole(self, *values: Value) -> Value:
        """The taint and the secrets of everything that these hold, however deep."""
        found, seen = list(values), set()
        for value in found:
            for ref in value.refs:
                if ref not in seen:
                    seen.add(ref)
                    thing = self.state.thing(ref)
                    found += [*thing.values(), thing.keys]
        self.spend(len(found) // _CELLS_PER_STEP)
        return mixed(found)

    def part(self, value: Value, step: str) -> Value:
        return part_of(value, step, self.state.proven)

    def result_of(self, what: str, *values: Value) -> Value:
        """Of something that is not followed."""
        return self.part(self.whole(*values), f"{what}()")

    def named(self, name: str, data: Value) -> Value:
        """A library's value. It is where taint starts, if the rules say so."""
        if len(name) > _MAX_NAME:
            name = "?" + name[-_MAX_NAME // 2 :]
        name = self.rules.aliases.get(name, name)
        if name in self.rules.constants:
            return Value(self.rules.constants[name])
        if not data.taints and name != self.fixed_source and (sources := self.rules.sources[name]):
            data = self.untrusted(name, sources[0].labels)
        elif data.taints and (sources := self.rules.sources.exact.get(name, [])):
            # One part of a source may be safer than the rest.
            data = data.labelled(sources[0].labels)
        return data._replace(name=name)

    def untrusted(self, what: str, labels: Iterable[str] = ()) -> Value:
        taint = Taint((what,), frozenset(labels), (self.step(what.removeprefix("possible_")),))
        return with_proofs(Value(taints=(taint,)), self.state.proven)

    def choose(self, options: Iterable[Callable[[], Value]]) -> Value:
        """The outcome of whichever of these happens."""
        start, values = self.state, []
        ends = []
        for option in options:
            self.state = start
            ends.append(self.attempt(self.fork(), lambda run: values.append(run()), option))
        self.resume(ends)
        return any_of(values)
