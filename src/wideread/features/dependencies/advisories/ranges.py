"""Decides whether a record covers a version, by the rules of OSV's schema."""

from typing import NamedTuple

from wideread.features.dependencies.advisories.records import Affected, Range
from wideread.features.dependencies.versions import SortKey, highest, release_key

_KINDS = ("introduced", "fixed", "last_affected", "limit")


class Verdict(NamedTuple):
    """Whether a record affects a version, and which version fixes it."""

    affected: bool | None
    """None if the record does not let us tell."""
    fix: str | None = None


class _Event(NamedTuple):
    """One bound of a range, such as the version that introduced or fixed the flaw."""

    key: SortKey
    kind: str
    version: str


def judge(entries: list[Affected], ecosystem: str, version: str) -> Verdict:
    verdicts = [verdict for entry in entries for verdict in _verdicts(entry, ecosystem, version)]
    if any(verdict.affected for verdict in verdicts):
        return Verdict(True, highest(ecosystem, (verdict.fix for verdict in verdicts if verdict.fix)))
    return Verdict(None if any(verdict.affected is None for verdict in verdicts) else False)


def _verdicts(entry: Affected, ecosystem: str, version: str) -> list[Verdict]:
    key, listed = release_key(ecosystem, version), entry.versions or []
    if key is None:
        return [Verdict(True if version in listed else None)]
    verdicts = [_walk(span, ecosystem, key) for span in entry.ranges or () if span.type != "GIT"]
    if listed:
        keys = (release_key(ecosystem, written) for written in listed)
        verdicts.append(Verdict(any(other is not None and other == key for other in keys)))
    return verdicts or [Verdict(None)]


def _walk(span: Range, ecosystem: str, key: SortKey) -> Verdict:
    is_unlimited = any("*" in event.get("limit", "") for event in span.events)
    events = [
        _Event(release_key(ecosystem, version), kind, version)
        for event in span.events
        for kind, version in event.items()
        if not (kind == "limit" and is_unlimited)
    ]
    kinds = {event.kind for event in events}
    if span.type not in ("SEMVER", "ECOSYSTEM") or "introduced" not in kinds or not kinds.issubset(_KINDS):
        return Verdict(None)
    if any(event.key is None and not _is_the_start(event) for event in events):
        return Verdict(False if _is_outside_each_pair(events, key) else None)
    if "limit" in kinds and all(key >= event.key for event in events if event.kind == "limit"):
        return Verdict(False)
    affected = any(map(_is_the_start, events))
    steps = [event for event in events if event.kind != "limit" and not _is_the_start(event)]
    for event in sorted(steps, key=lambda event: (event.key, event.kind == "last_affected")):
        if _has_passed(event, key):
            affected = event.kind == "introduced"
        elif affected and event.kind != "introduced":
            return Verdict(True, event.version if event.kind == "fixed" else None)
    return Verdict(affected)


def _is_the_start(event: _Event) -> bool:
    """Return True for `introduced: 0`, which comes before every version, even 0.0.0-alpha."""
    return event.kind == "introduced" and event.version == "0"


def _has_passed(event: _Event, key: SortKey) -> bool:
    return bool(key > event.key if event.kind == "last_affected" else key >= event.key)


def _is_outside_each_pair(events: list[_Event], key: SortKey) -> bool:
    """Events that cannot all be sorted may still rule a version out, by the bounds that can be read."""
    starts, ends = events[::2], events[1::2]
    return len(starts) == len(ends) and all(
        start.kind == "introduced"
        and end.kind in ("fixed", "last_affected")
        and (
            (start.key is not None and not _is_the_start(start) and key < start.key)
            or (end.key is not None and _has_passed(end, key))
        )
        for start, end in zip(starts, ends, strict=True)
    )
