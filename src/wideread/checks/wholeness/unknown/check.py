"""The names in new code that are not defined, imported or built in.

Each written file is checked as it would be, and again as it was. What was unknown before does not count.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.unknown.bare import GENERATED, UNLISTED, unbound
from wideread.checks.wholeness.unknown.evidence import Evidence, Unknown, Word, name_sources_of
from wideread.checks.wholeness.unknown.imports import missing_imports
from wideread.checks.wholeness.unknown.members import missing_member
from wideread.domain.results import Problem
from wideread.index.imports.graph import Import
from wideread.index.names.extractor import Occurrence
from wideread.languages.imports import Reach
from wideread.languages.mentions import Mention

_MOST_WITNESSES = 8
_NEVER_IMPLICIT = re.compile(r"java\.(?!lang\.)|node:(?!stream/web|url|util|buffer)")
_WAIVER = re.compile(r"\bF821\b|ignore\[(?:name|attr)-defined|\bundefined-variable\b|\bno-undef\b")


def unknown_names(change: ProjectChange) -> Iterator[Problem]:
    evidence_for = cache(Evidence)
    for path in change.written:
        if sources := name_sources_of(path):
            before, after = evidence_for(change.before, sources), evidence_for(change.after, sources)
            for found in _without_repeats(_newly_unknown(change, path, before, after)):
                is_waived = _WAIVER.search(after.index.snapshot.load(path).lines[found.line - 1])
                doubt = found.doubt or ("a comment there says that this is meant" if is_waived else "")
                yield Problem(
                    kind="unknown_name",
                    text=found.name,
                    detail=f"{found.evidence}, but {doubt}." if doubt else f"{found.evidence}.",
                    path=path,
                    line=found.line,
                    certainty="possible" if doubt else "certain",
                )


def _without_repeats(unknowns: Iterable[Unknown]) -> list[Unknown]:
    """Each place of a certain one has to be mended. One place is enough to settle a doubt."""
    first: dict[tuple[str, str, int], Unknown] = {}
    for found in unknowns:
        first.setdefault((found.name, found.owner, 0 if found.doubt else found.line), found)
    return list(first.values())


def _newly_unknown(change: ProjectChange, path: str, before: Evidence, after: Evidence) -> Iterator[Unknown]:
    file, origin = after.index.names.resolved_file(path), change.origin_of(path)
    if file is None:
        return
    new_lines, graph = change.new_lines(path), change.before.imports
    old_file = before.index.names.resolved_file(origin) if origin else None
    failed_before = {found.name for found in missing_imports(old_file, before, graph)} if old_file else set()
    for found in missing_imports(file, after, graph):
        if found.line in new_lines and found.name not in failed_before:
            yield found
    lost = _lost_imports(change, path)
    # The old lines are read too where they may have depended on an import that is gone.
    old_lines = {place.line for name in lost.keys() - {"*"} for _, place in after.places(name, [path])}
    lines = range(1, file.scope.end_line + 1) if "*" in lost else new_lines | old_lines
    witness = cache(lambda name, owner: _unknown_before(name, owner, origin, before))
    for found in _unknown_among(after.index.search.on_lines(path, lines), path, after):
        is_lost = not found.owner and (found.name in lost or "*" in lost)
        if not (is_lost or found.line in new_lines) or (found.is_ordinary and found.name not in lost):
            continue
        earlier = witness(found.name, found.owner)
        if earlier is None:
            is_settled = (
                found.doubt in (UNLISTED, GENERATED)
                and found.name in lost
                and _was_needed(lost[found.name], change)
            )
            yield found._replace(doubt="") if is_settled else found
        elif earlier != origin and not found.doubt:
            yield found._replace(doubt=f"{earlier} already uses it in the same way")


def _lost_imports(change: ProjectChange, path: str) -> dict[str, Import]:
    """Return the names that a file imported and no longer does, each with its import. `*` stands for many."""
    before = change.before.imports.imports.get(change.origin_of(path) or "", ())
    after = change.after.imports.imports.get(path, ())
    kept = {(link.module if local == "*" else local) for link in after for _, local in link.names}
    return {
        local.partition(".")[0]: link
        for link in before
        for _, local in link.names
        if (link.module if local == "*" else local) not in kept and re.fullmatch(r"[\w$.]+|\*", local)
    }


def _was_needed(lost: Import, change: ProjectChange) -> bool:
    """Return True unless the platform may give the same name, or what took the place of a file that is gone."""
    if lost.reach is Reach.INTERNAL:
        return lost.target not in change.replaced
    return lost.reach is Reach.EXTERNAL or bool(_NEVER_IMPLICIT.match(lost.module))


def _unknown_before(name: str, owner: str, origin: str | None, before: Evidence) -> str | None:
    """Return a file in which a name was unknown before the change: `origin` if it is one."""
    found = before.index.search.find(name, None)
    paths = sorted(
        (path for path in found if name_sources_of(path) is before.sources), key=lambda path: path != origin
    )
    for path in paths[:_MOST_WITNESSES]:
        words = [(name, place) for place in found[path]]
        if any(unknown.owner == owner for unknown in _unknown_among(words, path, before)):
            return path
    return None


def _unknown_among(words: list[tuple[str, Occurrence]], path: str, evidence: Evidence) -> Iterator[Unknown]:
    file = evidence.index.names.resolved_file(path)
    for text, place in words:
        mentions = [Mention(*mention) for mention in place.mentions or ()]
        # Of several readings any may be the true one, but a shorthand such as `{name}` is both.
        is_a_shorthand = len(mentions) == 2 and mentions[0].kind == "write" and mentions[1].chain == text
        if file is None or not (len(mentions) == 1 or (is_a_shorthand and not file.scoping.structural_types)):
            continue
        word = Word(text, place, mentions[-1], file.scope_at(place.at))
        if word.mention.in_comment or not word.ends_its_chain:
            continue
        if found := (missing_member if word.receiver else unbound)(word, evidence):
            yield found
