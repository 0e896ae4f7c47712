"""Which of a symbol's usages a text has listed, by their lines, their functions or their files."""

import re
from dataclasses import dataclass, replace

from wideread.checks.clues import definitions_around
from wideread.checks.prose import Prose
from wideread.checks.references import Reference
from wideread.checks.spans import SPELLED_AS_CODE, chain_in, is_a_path
from wideread.domain.source import Place
from wideread.index.index import Index
from wideread.index.names.usages import Usage


@dataclass(frozen=True)
class Listed:
    """All that a text points at."""

    places: list[Place]
    names: set[str]
    files: set[str]
    """The files that it names, with no line."""
    index: Index

    @classmethod
    def by(cls, prose: Prose, references: list[Reference], index: Index) -> "Listed":
        # The reader is shown the first two places of an ambiguous quote.
        places = [match.place for reference in references for match in reference.matches[:2]]
        names = {name for span in prose.spans for name in chain_in(span.text)[-1:]}
        paths = {word for word in re.findall(r"(?<![\w./-])[\w./-]*\w", prose.running) if is_a_path(word)}
        files = {path for written in paths for path in index.snapshot.find(written)}
        names |= set(SPELLED_AS_CODE.findall(re.sub(r"`[^`]*`", "", prose.running)))
        return cls(places, names, files - {place.path for place in places}, index)

    def only(self, places: list[Place]) -> "Listed":
        return replace(self, places=places, names=set(), files=set())

    def has(self, usage: Usage) -> bool:
        return not self.missing([usage], by_function=True)

    def missing(self, usages: list[Usage], *, by_function: bool) -> list[Usage]:
        """Return the usages that are left out.

        To name a function or a file stands for all the usages in it, unless the text goes on to list some of them.
        """
        by_line = [usage for usage in usages if any(_is_at(usage, place) for place in self.places)]
        itemised = set() if by_function else {(usage.path, usage.within) for usage in by_line}
        left = [usage for usage in usages if usage not in by_line]
        named = {(usage.path, usage.within) for usage in left if self._names_its_function(usage)} - itemised
        files = self.files - {path for path, _ in named}
        return [
            usage for usage in left if (usage.path, usage.within) not in named and usage.path not in files
        ]

    def _names_its_function(self, usage: Usage) -> bool:
        if not usage.within or usage.path not in self.index.snapshot.files:
            return False
        own = [place for place in self.places if place.path == usage.path]
        name = usage.within.rpartition(".")[2]
        if (
            name in self.names
            and name != usage.word
            and (own or usage.path in self.files or not self._is_placed(name))
        ):
            return True
        around = definitions_around(Place(usage.path, usage.line, usage.line), self.index)[:1]
        return bool(around) and any(definitions_around(place, self.index)[:1] == around for place in own)

    def _is_placed(self, name: str) -> bool:
        """Return True if the text shows which function of this name it means."""
        inside = (place for place in self.places if place.path in self.index.snapshot.files)
        return any(
            symbol.name == name for place in inside for symbol in definitions_around(place, self.index)
        )


def _is_at(usage: Usage, place: Place) -> bool:
    return place.path == usage.path and place.line <= usage.line <= place.end_line
