"""The rules in `rules/`, and whether one holds at a site. `rules/shared.toml` describes the format."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any, Protocol

from wideread.features.security.model import SecurityRule, Severity

_KINDS = ("call", "set", "compare", "define", "catch")
_TERM = re.compile(r"<([a-z_]+)>")


class Site(Protocol):
    """A place that a rule can be about."""

    @property
    def name(self) -> str: ...

    @property
    def line(self) -> int: ...

    def values(self, key: str) -> Sequence[str]: ...


@dataclass(frozen=True)
class Condition:
    """Patterns that a site's values must all match (`has`), and must not match (`unless`)."""

    has: dict[str, str]
    unless: dict[str, str]

    def holds(self, site: Site) -> bool:
        return all(_found(site, *item) for item in self.has.items()) and not any(
            _found(site, *item) for item in self.unless.items()
        )


@dataclass(frozen=True)
class Shape:
    """One way for a rule to match: a kind of site, a pattern for its name, and a condition."""

    kind: str
    name: str
    condition: Condition

    def is_named(self, name: str) -> bool:
        return _compiled(self.name).fullmatch(name) is not None


@dataclass(frozen=True)
class Pattern:
    """A rule that needs no data flow, with the shapes that it matches and its examples."""

    rule: SecurityRule
    words: tuple[list[str], ...]
    shapes: tuple[Shape, ...]
    grades: tuple[tuple[Condition, Severity], ...]
    fires: tuple[str, ...]
    clean: tuple[str, ...]

    def may_fire_in(self, lowered: str) -> bool:
        return any(all(map(lowered.__contains__, together)) for together in self.words)

    def severity_at(self, site: Site) -> Severity:
        return next((severity for when, severity in self.grades if when.holds(site)), self.rule.severity)


@cache
def patterns_of(book: str) -> tuple[Pattern, ...]:
    return tuple(_pattern(book, entry) for entry in _read(book)["rule"])


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "rules" / f"{name}.toml").read_text(encoding="utf-8"))


def _pattern(book: str, own: dict[str, Any]) -> Pattern:
    entry = (
        _read("shared")["weakness"].get(own.get("like", own["id"]), {}) | own | {"id": f"{book}.{own['id']}"}
    )
    return Pattern(
        SecurityRule(
            **{field.name: entry[field.name] for field in fields(SecurityRule) if field.name in entry}
        ),
        tuple(together.split("+") for together in entry["words"].split()),
        tuple(_shape(shape) for shape in entry["match"]),
        tuple((_condition(grade), grade["severity"]) for grade in entry.get("grade", ())),
        tuple(entry["fires"]),
        tuple(entry["clean"]),
    )


def _shape(entry: dict[str, Any]) -> Shape:
    [kind] = entry.keys() - {"has", "unless"}
    if kind not in _KINDS:
        raise ValueError(f"A rule matches one of {', '.join(_KINDS)}, not {kind}.")
    return Shape(kind, entry[kind], _condition(entry))


def _condition(entry: dict[str, Any]) -> Condition:
    return Condition(entry.get("has", {}), entry.get("unless", {}))


def _found(site: Site, keys: str, pattern: str) -> bool:
    regex = _compiled(pattern)
    test = regex.search if keys.startswith("_") else regex.fullmatch
    return any(test(value) for key in keys.split("|") for value in site.values(key))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_expanded(pattern), re.IGNORECASE | re.DOTALL)


def _expanded(pattern: str) -> str:
    return _TERM.sub(lambda term: f"(?:{_expanded(_read('shared')['term'][term[1]])})", pattern)
