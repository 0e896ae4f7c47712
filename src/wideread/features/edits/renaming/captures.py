"""The words that would come to mean something else: old uses of the new name, and renamed usages."""

from collections.abc import Iterator
from typing import NamedTuple

from wideread.features.edits.renaming.rewriting import Rewriting
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.judge import meaning_of
from wideread.index.names.symbols import Names
from wideread.index.names.trait_judge import judge_of
from wideread.languages.mentions import Mention


class _Word(NamedTuple):
    """An occurrence in code, with what each of its readings means."""

    at: int
    line: int
    scope: Definition
    mentions: list[Mention]
    values: list[Value | None]

    @property
    def means(self) -> set[Definition]:
        return {found for value in self.values if value for found in value.means}


def captures(rewriting: Rewriting, after: Names, renamed: set[Definition]) -> Iterator[str]:
    """Yield the end of a sentence about the new name for each. `renamed` is the family as it is in `after`."""
    family, new_name = rewriting.family, rewriting.new_name
    later = _words(new_name, after)
    for (path, at), word in _words(new_name, family.names).items():
        now = later.get(rewriting.place_after(path, at))
        if now and word.means.isdisjoint(family.declarations) and _reaches(now, renamed, after):
            yield f"means something else at {path}:{word.line}, and would come to mean this"
    for (path, at), word in _words(family.name, family.names).items():
        now = later.get(rewriting.place_after(path, at))
        if now is None or word.means.isdisjoint(family.declarations) or now.means & renamed:
            continue
        if rival := next(iter(now.means), None):
            yield f"at {path}:{word.line} would mean the {rival.kind} at {rival.path}:{rival.scope.line}"
        elif any(value and value.kind in ("external", "foreign") for value in now.values):
            yield f"at {path}:{word.line} would mean something from outside the project"


def _reaches(word: _Word, renamed: set[Definition], names: Names) -> bool:
    """A name can mean all of its overloads, of which the arguments then choose one."""
    meant = word.means & renamed
    if not word.scope.scoping.overloads:
        return bool(meant)
    return any(
        judge_of(names.resolver, (found,)).verdict(word.scope, found.name, mention, word.at)
        for found in meant
        for mention in word.mentions
    )


def _words(name: str, names: Names) -> dict[tuple[str, int], _Word]:
    words = {}
    for path, occurrences in names.occurrences(name, None).items():
        for found in occurrences:
            mentions = [Mention(*mention) for mention in found.mentions or ()]
            mentions = [mention for mention in mentions if not mention.in_comment]
            if mentions and (file := names.resolved_file(path)):
                scope = file.scope_at(found.at)
                values = [meaning_of(names.resolver, scope, name, mention, found.at) for mention in mentions]
                words[path, found.at] = _Word(found.at, found.line, scope, mentions, values)
    return words
