"""What the interpreter knows of a value: its constant, its taint, what it refers to and what it proves."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os.path import commonprefix
from typing import Any, NamedTuple

from wideread.features.security.flow.ir import Function
from wideread.features.security.model import Step

Origin = tuple[str, ...]
"""The source, then each step by which a part was taken. A check on data holds for all that derives from it."""
Proofs = frozenset[tuple[Origin, str]]
"""Labels that checks have established."""

VARIES: Any = object()
TAINTED_HOLE, CLEAN_HOLE = "\0", "\1"
NO_PROOFS: Proofs = frozenset()
DECODED = "decoded"
"""A step of an origin. What was checked of the encoded form does not hold beyond it."""
EACH = "[*]"
"""The step to an arbitrary element."""
HOST_PARTS = (".netloc", ".hostname", ".host", ".origin")
OF_THE_PLACE = ("host", "in:'", 'in:"')
"""Labels that rest on the text in front of the data."""

_MAX_TAINTS = 12
_MAX_TARGETS = 6
_MAX_STEPS = 12
_MAX_ORIGIN = 10


@dataclass(eq=False)
class Scope:
    path: str
    parent: "Scope | None"
    owner: "Class | None" = None
    """Set for the body of a class, whose names its methods do not see."""
    names: dict[str, None] = field(default_factory=dict)
    outer: set[str] = field(default_factory=set)
    defined: "list[Closure | Class]" = field(default_factory=list)


@dataclass(eq=False)
class Class:
    name: str
    bases: "list[Value]"
    scope: Scope


@dataclass(eq=False)
class Closure:
    function: Function
    scope: Scope


class Bound(NamedTuple):
    closure: Closure
    receiver: "Value | None"
    """None if it comes as the first argument."""


class Module(NamedTuple):
    importer: str
    spelled: str


@dataclass(frozen=True)
class Regex:
    pattern: str
    flags: str = ""


class Taint(NamedTuple):
    origin: Origin
    labels: frozenset[str]
    trace: tuple[Step, ...]


class Value(NamedTuple):
    const: Any = VARIES
    taints: tuple[Taint, ...] = ()
    name: str = ""
    """The dotted name by which rules know it."""
    shape: str = ""
    """For a string that was built: its text, with holes."""
    refs: tuple[int, ...] = ()
    code: tuple[Closure | Bound | Class | Module, ...] = ()
    if_true: Proofs = NO_PROOFS
    if_false: Proofs = NO_PROOFS
    secret: tuple[Step, ...] = ()
    """The trace of a secret that it holds."""
    may_be_blank: bool = False
    """On some path it is false without being None, as `""` is."""

    @property
    def known(self) -> bool:
        return self.const is not VARIES

    @property
    def string(self) -> str | None:
        return self.const if isinstance(self.const, str) else None

    @property
    def truth(self) -> bool | None:
        return bool(self.const) if self.known else None

    @property
    def outline(self) -> str:
        if self.known:
            return str(self.const)
        return self.shape or (TAINTED_HOLE if self.taints else CLEAN_HOLE)

    @property
    def constant_start(self) -> str:
        """Of a string that was built from input: the text before its first hole."""
        return self.shape.partition(TAINTED_HOLE)[0].partition(CLEAN_HOLE)[0] if self.taints else ""

    @property
    def constant_end(self) -> str:
        """The text after its last hole."""
        return self.shape.rpartition(TAINTED_HOLE)[2].rpartition(CLEAN_HOLE)[2] if self.taints else ""

    @property
    def cut_out(self) -> "Value":
        """Its data, without what the text in front of it said of it."""
        return self.data.unlabelled(OF_THE_PLACE) if self.constant_start else self.data

    @property
    def data(self) -> "Value":
        """Only what is dangerous about it."""
        return Value(taints=self.taints, secret=self.secret)

    def labelled(self, labels: Iterable[str]) -> "Value":
        if not self.taints:
            return self
        added = frozenset(labels)
        return self._replace(taints=tuple(each._replace(labels=each.labels | added) for each in self.taints))

    def unlabelled(self, labels: Iterable[str]) -> "Value":
        lost = frozenset(labels)
        return self._replace(taints=tuple(each._replace(labels=each.labels - lost) for each in self.taints))

    def proving(self, labels: Iterable[str]) -> Proofs:
        return frozenset((taint.origin, label) for label in labels for taint in self.taints)

    def through(self, step: Step) -> "Value":
        if not self.taints:
            return self
        return self._replace(taints=tuple(_through(taint, step) for taint in self.taints))


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: dict[str, Value]
    more: Value | None = None
    """What a spread of unknown size holds."""

    def all(self) -> list[Value]:
        return [*self.positional, *self.keywords.values(), *([self.more] if self.more else [])]

    def get(self, position: int, keyword: str = "") -> Value | None:
        return self.positional[position] if position < len(self.positional) else self.keywords.get(keyword)


CLEAN = Value()
NOTHING = Value(None)


def _through(taint: Taint, step: Step) -> Taint:
    if taint.trace[-1][:2] == step[:2] or len(taint.trace) >= _MAX_STEPS:
        return taint
    return taint._replace(trace=(*taint.trace, step))


def part_of(value: Value, step: str, proven: Proofs) -> Value:
    """Data that derives from the value, so that a check on it says nothing of the whole."""
    taints = []
    for origin, labels, trace in value.taints:
        derived = (*origin[: _MAX_ORIGIN - 1], step)
        taints.append(Taint(derived, labels | {label for at, label in proven if at == derived}, trace))
    return Value(taints=tuple(taints))


def equality(value: Value) -> Proofs:
    """What follows from its being equal to something trusted. For the host of a URL, that covers the URL."""
    hosts = [taint.origin[:-1] for taint in value.taints if taint.origin[-1] in HOST_PARTS]
    schemes = [taint.origin[:-1] for taint in value.taints if taint.origin[-1] in (".scheme", ".protocol")]
    return value.proving("*").union(
        ((origin, "host") for origin in hosts), ((origin, "scheme") for origin in schemes)
    )


def merged(taints: Iterable[Taint]) -> tuple[Taint, ...]:
    distinct: dict[tuple[Origin, frozenset[str]], Taint] = {}
    for taint in taints:
        if "*" not in taint.labels:
            distinct.setdefault(taint[:2], taint)
    if len(distinct) <= _MAX_TAINTS:
        return tuple(distinct.values())
    # The surplus is folded into one that is no safer than any of them.
    *kept, last = list(distinct.values())[:_MAX_TAINTS]
    surplus = [taint.labels for taint in list(distinct.values())[_MAX_TAINTS:]]
    return (*kept, last._replace(labels=last.labels.intersection(*surplus)))


def mixed(values: Iterable[Value]) -> Value:
    """Something made of all of these."""
    parts = [value for value in values if value.taints or value.secret]
    if not parts:
        return CLEAN
    secret = next((part.secret for part in parts if part.secret), ())
    return Value(taints=merged(taint for part in parts for taint in part.taints), secret=secret)


def common(first: Proofs, second: Proofs) -> Proofs:
    """What is proven whichever holds."""
    if first is second:
        return first
    implied = [each for each in first if (each[0], "*") in second]
    return (first & second).union(implied, (each for each in second if (each[0], "*") in first))


def either(first: Value, second: Value) -> Value:
    if first is second or first == second:
        return first
    is_text = all(each.shape or each.string for each in (first, second))
    data = mixed((first, second))
    return Value(
        const=first.const if first.const == second.const else VARIES,
        taints=data.taints,
        name=first.name if first.name[:1] not in ("", "?") else second.name or first.name,
        shape=_common_shape(first.outline, second.outline, bool(data.taints)) if is_text else "",
        refs=tuple(dict.fromkeys(first.refs + second.refs))[:_MAX_TARGETS],
        code=tuple(dict.fromkeys(first.code + second.code))[:_MAX_TARGETS],
        if_true=_proven_by(first, second, True),
        if_false=_proven_by(first, second, False),
        secret=data.secret,
        may_be_blank=any(
            each.may_be_blank or (each.truth is False and each.const is not None) for each in (first, second)
        ),
    )


def any_of(values: Iterable[Value]) -> Value:
    result = None
    for value in values:
        result = value if result is None else either(result, value)
    return result or CLEAN


def _common_shape(first: str, second: str, tainted: bool) -> str:
    if first == second:
        return first
    start = commonprefix([first, second])  # noqa: RUF071 - of text, not paths
    return start + (TAINTED_HOLE if tainted else CLEAN_HOLE)


def _proven_by(first: Value, second: Value, truth: bool) -> Proofs:
    possible = [
        each.if_true if truth else each.if_false
        for each in (first, second)
        if each.truth in (None, truth) and (truth or not each.shape.strip(TAINTED_HOLE + CLEAN_HOLE))
    ]
    return common(possible[0], possible[-1]) if possible else NO_PROOFS
