"""One mention of a name, and the same mention on the other side of a change."""

from typing import NamedTuple

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.unknown.evidence import Evidence
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import meaning_of
from wideread.index.names.modules import Imported
from wideread.languages.mentions import IMPORTED, Mention
from wideread.languages.scopes import ARITY


class Place(NamedTuple):
    """One reading of a word, in the index of `evidence`."""

    evidence: Evidence
    scope: Definition
    word: str
    mention: Mention
    occurrence: Occurrence

    @property
    def value(self) -> Value | None:
        return meaning_of(self.evidence.resolver, self.scope, self.word, self.mention, self.occurrence.at)

    @property
    def is_in_an_import(self) -> bool:
        return self.mention.chain.startswith(IMPORTED)

    @property
    def is_looked_up(self) -> bool:
        """It is not if it is a keyword, or a token that no syntax explains."""
        return self.is_in_an_import or self.word in self._names

    @property
    def _names(self) -> list[str]:
        return [step.partition(ARITY)[0] for step in self.mention.chain.split(".")]

    @property
    def receiver(self) -> str:
        """The chain of what the word is taken from. It is empty if the word stands alone."""
        own = max((number for number, name in enumerate(self._names) if name == self.word), default=0)
        return ".".join(self.mention.chain.split(".")[:own])

    @property
    def imports(self) -> list[Imported]:
        """The imports that bind the word here."""
        modules = self.evidence.resolver.modules
        if self.is_in_an_import:
            first, last = map(int, self.mention.chain.removeprefix(IMPORTED).split())
            return modules.naming(modules.statements_in(self.scope.path, first, last), self.word)
        scopes = (around for around in self.scope.outwards() if not self.receiver)
        return next(filter(None, (modules.bound(around, self.word) for around in scopes)), [])

    def before(self, change: ProjectChange, evidence: Evidence) -> "Place | None":
        """Return the same mention before the change. For one on a new line, it is its like in the same scope."""
        origin = change.origin_of(self.scope.path)
        if origin is None or (file := change.before.names.resolved_file(origin)) is None:
            return None
        kept = change.line_before(self.scope.path, self.occurrence.line)
        for _, occurrence in evidence.places(self.word, [origin]):
            scope = file.scope_at(occurrence.at)
            if occurrence.line == kept[1] if kept else scope.qualified_name == self.scope.qualified_name:
                for row in occurrence.mentions or ():
                    place = Place(evidence, scope, self.word, Mention(*row), occurrence)
                    if place.mention.chain == self.mention.chain or (
                        place.is_in_an_import and self.is_in_an_import
                    ):
                        return place
        return None
