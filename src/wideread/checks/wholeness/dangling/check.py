"""The usages and imports that remain of what a change removed, renamed or moved.

A usage dangles if it led somewhere before the change, and there is evidence that its name is absent after it.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.dangling.absence import (
    BUILT_IN,
    INHERITED,
    Absence,
    absence_at,
    wildcards_around,
)
from wideread.checks.wholeness.dangling.imports import dangling, dangling_imports, expected_failure
from wideread.checks.wholeness.dangling.names import LostName, lost_names
from wideread.checks.wholeness.dangling.overrides import orphaned_overrides
from wideread.checks.wholeness.dangling.place import Place
from wideread.checks.wholeness.unknown.evidence import Evidence, name_sources_of
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.index.names.search import may_hold
from wideread.index.names.trait_judge import judge_of
from wideread.languages import language_in
from wideread.languages.imports import Reach
from wideread.languages.mentions import Mention
from wideread.languages.name_sources import NameSources
from wideread.languages.scopes import KEYWORDS, UNKNOWN

_EvidenceFor = Callable[[Index, NameSources], Evidence]

_MOST_POSSIBLE_FOR_A_NAME = 5
_OF_SEVERAL_WORDS = re.compile(r"[a-z][A-Z]|[^\W_]_[^\W_]")


def dangling_references(change: ProjectChange) -> Iterator[Problem]:
    evidence_for = cache(Evidence)
    groups = [list(dangling_imports(change))]
    groups += (
        [*_usages_of(lost, change, evidence_for), *orphaned_overrides(lost, change)]
        for lost in lost_names(change)
    )
    certain = [problem for group in groups for problem in group if problem.certainty == "certain"]
    yield from certain
    # In a file that is surely broken, most doubts only follow from that.
    broken = {problem.path for problem in certain}
    for group in groups:
        yield from [problem for problem in group if problem.path not in broken][:_MOST_POSSIBLE_FOR_A_NAME]


def _usages_of(lost: LostName, change: ProjectChange, evidence_for: _EvidenceFor) -> Iterator[Problem]:
    is_extinct = cache(lambda: _is_extinct(lost, change.after))
    for place in _places_of(lost, change.after, evidence_for):
        absence = absence_at(place)
        is_in_doubt = (
            not absence and lost.definitions and place.receiver and place.value is None and is_extinct()
        )
        earlier = (absence or is_in_doubt) and place.before(
            change, evidence_for(change.before, place.evidence.sources)
        )
        if not earlier or absence_at(earlier):
            continue
        where = place.word, place.scope.path, place.occurrence.line
        if absence and _may_still_be_inherited(place, earlier, absence, lost):
            continue
        if absence and _led_somewhere(earlier) and not _was_needless(place, earlier, absence):
            yield dangling(
                *where, _fate(place, earlier, absence, lost, change), _doubt(place, earlier, absence, lost)
            )
        elif not absence and (meant := _may_have_meant(earlier, lost)):
            said = f"Nothing is called `{place.word}` now that {meant.path} has no `{meant.qualified_name}`"
            yield dangling(*where, said, "this may be a member of something else")


def _places_of(lost: LostName, index: Index, evidence_for: _EvidenceFor) -> Iterator[Place]:
    paths = lost.paths and {path for path in lost.paths if may_hold(index.snapshot, path, lost.word)}
    for path, occurrences in index.names.occurrences(lost.word, paths).items():
        sources = name_sources_of(path) if any(found.mentions for found in occurrences) else None
        if sources is None or (file := index.names.resolved_file(path)) is None:
            continue
        evidence, declared = evidence_for(index, sources), file.declared(lost.word)
        for occurrence in occurrences:
            for mention in (Mention(*row) for row in occurrence.mentions or ()):
                place = Place(evidence, file.scope_at(occurrence.at), lost.word, mention, occurrence)
                is_declared = occurrence.at in declared and not place.receiver
                if place.is_looked_up and not (mention.in_comment or is_declared):
                    yield place


def _led_somewhere(place: Place) -> bool:
    """A name that nothing binds is taken for the language's own, which does not show that it ever existed."""
    if any(imported.statement.reach is not Reach.UNRESOLVED for imported in place.imports):
        return True
    value = place.value
    is_a_library = value is not None and value.kind == "external" and place.scope.scoping.module_tree
    return bool(value and (value.means or value.kind == "definition" or is_a_library))


def _may_still_be_inherited(place: Place, earlier: Place, absence: Absence, lost: LostName) -> bool:
    """Return True if a member is where it was, and only the way to it is now one that we cannot follow."""
    is_a_member = absence.doubt == INHERITED or ((value := place.value) and value.kind == "missing")
    return bool(absence.doubt and is_a_member and lost.definitions.keys().isdisjoint(_meant_by(earlier)))


def _was_needless(place: Place, earlier: Place, absence: Absence) -> bool:
    """Return True for an import of what is built in too, as `URL` is in Node, or of what a wildcard brings."""
    opened = {statement.module.removesuffix(".*") for statement in place.evidence.stars(place.scope)}
    return not absence.holder and any(
        (statement.reach is Reach.STANDARD and absence.doubt == BUILT_IN)
        or (
            statement.reach is not Reach.INTERNAL
            and statement.module.removesuffix(f".{place.word}") in opened
        )
        for statement, _ in earlier.imports
    )


def _meant_by(place: Place) -> tuple[Definition, ...]:
    return value.means if (value := place.value) else ()


def _new_name(earlier: Place, lost: LostName) -> str:
    return next(filter(None, map(lost.definitions.get, _meant_by(earlier))), "")


def _fate(place: Place, earlier: Place, absence: Absence, lost: LostName, change: ProjectChange) -> str:
    word, meant = place.word, _meant_by(earlier)
    lack = f"`{word}` is no longer " + (
        f"in {absence.holder}" if absence.holder else "defined or imported here"
    )
    if new_name := _new_name(earlier, lost):
        return f"{lack}: it was renamed to `{new_name}`"
    homes = (
        symbol.path
        for symbol in change.after.names.definitions(word, change.written)
        if any(symbol.symbol == found.qualified_name and symbol.path != found.path for found in meant)
    )
    return f"{lack}: it is now in {home}" if (home := next(homes, None)) else lack


def _doubt(place: Place, earlier: Place, absence: Absence, lost: LostName) -> str:
    if any(chain == UNKNOWN for _, chain, *_ in place.occurrence.mentions or ()):
        return "a macro may put the word to another use"
    # What was renamed was not meant to give way to an inherited member.
    if absence.doubt and not (absence.doubt == INHERITED and _new_name(earlier, lost)):
        return absence.doubt
    if absence.holder:
        statements = (imported.statement for imported in place.imports)
        return next((expected_failure(statement, place.evidence.index) for statement in statements), "")
    # A library that was opened all along is unlikely to have a name that was ours.
    old_wildcards = wildcards_around(earlier) if _meant_by(earlier) else set()
    return min(wildcards_around(place) - old_wildcards, default="")


def _is_extinct(lost: LostName, index: Index) -> bool:
    """Return True if neither the project nor its language's library has any other use for the name."""
    language = language_in(next(iter(lost.definitions)).path)
    if language is None or lost.word in " ".join(language.builtins()).split():
        return False
    return all(
        found.is_local for symbol in index.names.definitions(lost.word) for found in symbol.declarations
    )


def _may_have_meant(earlier: Place, lost: LostName) -> Definition | None:
    """A name of one word is too likely to be a library's, unless the change shows that it was renamed."""
    scope, resolver = earlier.scope, earlier.evidence.resolver
    for definition, new_name in lost.definitions.items():
        is_telling = new_name or _OF_SEVERAL_WORDS.search(lost.word) or definition in _meant_by(earlier)
        if (
            is_telling
            and KEYWORDS not in earlier.receiver
            and definition.scoping.family == scope.scoping.family
        ):
            judge = judge_of(resolver, (definition,))
            if judge.verdict(scope, lost.word, earlier.mention, earlier.occurrence.at):
                return definition
    return None
