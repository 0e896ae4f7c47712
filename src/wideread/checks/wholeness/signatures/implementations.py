"""The types that a change leaves without a method, or with one that has the wrong parameters."""

from collections.abc import Iterator, Sequence

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.changed import Altered, counterparts
from wideread.checks.wholeness.signatures.duties import Lapse, lapses_of
from wideread.checks.wholeness.signatures.side import Side
from wideread.domain.results import Problem
from wideread.index.names.definitions import Definition
from wideread.languages.signatures import Mark


def unmet_duties(
    change: ProjectChange, before: Side, after: Side, altered: Sequence[Altered]
) -> Iterator[Problem]:
    """Check the types of the written files, and those that derive from an altered type."""
    written = [found for path in change.written for found in after.definitions_in(path)]
    below = [
        found for base in altered_types(change, before, after, altered) for found in after.descendants(base)
    ]
    for owner in dict.fromkeys(written + below):
        if (
            not owner.scope.bases
            or owner.scoping.structural_types
            or not (owner.is_type or owner.kind == "impl")
        ):
            continue
        lapses = list(lapses_of(after, owner))
        earlier = counterparts(change.origin_of(owner.path), before, owner) if lapses else []
        known = {(lapse.member, lapse.at.is_callable) for old in earlier for lapse in lapses_of(before, old)}
        for lapse in lapses:
            if (lapse.member, lapse.at.is_callable) in known or _is_excused(after, lapse.at):
                continue
            if owner.scoping.calls_classes and owner.scoping.dynamic:
                yield from _at_run_time(after, owner, lapse, existed=bool(earlier))
            else:
                is_certain = lapse.is_sure or (bool(earlier) and owner.scoping.overloads)
                yield problem_of(lapse, is_certain=is_certain)


def altered_types(
    change: ProjectChange, before: Side, after: Side, altered: Sequence[Altered]
) -> list[Definition]:
    """Return the types, as they would be, whose own header or whose methods' headers were altered."""
    found: list[Definition | None] = []
    for old, new in altered:
        found += [member if member.is_type else after.hierarchy.owner_of(member) for member in new]
        for owner in filter(None, map(before.hierarchy.owner_of, () if new else old)):
            found += counterparts(change.moves.get(owner.path, owner.path), after, owner)
    return [
        owner for owner in dict.fromkeys(found) if owner and owner.is_type and change.origin_of(owner.path)
    ]


def _is_excused(side: Side, definition: Definition) -> bool:
    return side.headers.in_file(definition.path).excuses_line(definition.scope.line)


def _at_run_time(side: Side, owner: Definition, lapse: Lapse, *, existed: bool) -> Iterator[Problem]:
    """Python lets a class stay abstract without saying so, and objects only when an instance is made."""
    if lapse.at is not owner:
        if existed or lapse.is_sure:
            yield problem_of(lapse, is_certain=lapse.is_sure and existed)
        return
    calls = [usage for usage in side.usages(owner) if usage.kind == "call" and usage.of]
    is_made = any(not side.headers.in_file(usage.path).excuses_line(usage.line) for usage in calls)
    if is_made or not (calls or side.descendants(owner)):
        is_enforced = any(Mark.ABSTRACT in side.headers.marks(kin) for kin in side.hierarchy.ancestors(owner))
        yield problem_of(lapse, is_certain=is_enforced and (is_made or existed))


def problem_of(lapse: Lapse, *, is_certain: bool) -> Problem:
    return Problem(
        kind="signature",
        text=lapse.at.name or lapse.at.scope.owner or lapse.member,
        detail=lapse.detail,
        path=lapse.at.path,
        line=lapse.at.scope.line,
        certainty="certain" if is_certain else "possible",
    )
