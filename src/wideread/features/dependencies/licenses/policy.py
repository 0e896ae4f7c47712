"""Judges a licence by lists of what is allowed and denied."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Literal

from wideread.domain.errors import Cause, WidereadError
from wideread.features.dependencies.licenses.expressions import (
    Combination,
    Expression,
    Licence,
    identifiers,
    licences_in,
    read_expression,
)
from wideread.features.dependencies.licenses.spellings import FAMILIES

LicenceStatus = Literal["allowed", "denied", "unknown"]
WORST_FIRST: tuple[LicenceStatus, ...] = ("denied", "unknown", "allowed")


class Policy:
    """A project's licence policy. If it lists allowed licences, all other known ones are denied. A denial wins."""

    def __init__(self, allowed: Iterable[str] = (), denied: Iterable[str] = ()) -> None:
        self._allowed = {name.lower() for entry in allowed for name in _named_by(entry, "allowed")}
        self._denied = {name.lower() for entry in denied for name in _named_by(entry, "denied")}

    def judge(self, expression: Expression) -> LicenceStatus:
        if isinstance(expression, Combination):
            choose = min if expression.operator == "AND" else max
            return choose(map(self.judge, expression.parts), key=WORST_FIRST.index)
        statuses = {self._status(member) for member in _members(expression)}
        status = statuses.pop() if len(statuses) == 1 else "unknown"
        if expression.is_known:
            return status
        return "denied" if expression.name.lower() in self._denied else "unknown"

    def _status(self, licence: Licence) -> LicenceStatus:
        # A listed exception only adds permissions, so the licence decides unless the pair is named.
        for name in (str(licence).lower(), licence.name.lower()):
            if name in self._denied:
                return "denied"
            if name in self._allowed:
                return "allowed"
        if licence.name.startswith("LicenseRef-"):
            return "unknown"
        return "denied" if self._allowed else "allowed"


def _members(licence: Licence) -> list[Licence]:
    return [licence._replace(name=name) for name in FAMILIES.get(licence.name, (licence.name,))]


def _named_by(entry: str, side: str) -> Iterator[str]:
    if "*" in entry:
        yield from _matching(entry, side)
        return
    expression = read_expression(entry)
    if side == "denied" and " AND " in str(expression):
        raise WidereadError(
            Cause.INVALID_ARGUMENT, f"licensePolicy.denied has {entry!r}: list each licence by itself."
        )
    for licence in licences_in(expression):
        if not licence.is_known:
            raise _not_a_licence(str(licence), side)
        yield from map(str, _members(licence))
        # Who writes `GPL-3.0` in a policy means both of its forms.
        if licence.name.endswith("-only") and "only" not in entry.lower():
            yield str(licence).replace("-only", "-or-later")


def _matching(pattern: str, side: str) -> list[str]:
    found = [name for name in identifiers() if fnmatchcase(name.lower(), pattern.strip().lower())]
    if not found:
        raise _not_a_licence(pattern, side)
    return found


def _not_a_licence(written: str, side: str) -> WidereadError:
    """Make the error for a misspelt entry, which would otherwise deny nothing without anyone noticing."""
    nearest = get_close_matches(written, sorted(identifiers()), 1)
    return WidereadError(
        Cause.INVALID_ARGUMENT,
        f"licensePolicy.{side} has {written!r}, which names no known licence.",
        suggestion=f"Did you mean {nearest[0]}?" if nearest else "Use SPDX identifiers, such as Apache-2.0.",
    )
