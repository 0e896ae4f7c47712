"""Every place where a symbol's name stands, each listed with how sure we are, or counted as another's."""

import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from wideread.index.hints import Role, hinted_role
from wideread.index.names.aliases import aliases_of, doubtful_aliases, other_names_of
from wideread.index.names.definitions import Definition
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import meaning_of
from wideread.index.names.symbols import Defined, Names
from wideread.index.names.trait_judge import judge_of
from wideread.languages import language_of, plain_language_of, scripts_of
from wideread.languages.mentions import Mention
from wideread.languages.scopes import UNKNOWN

Certainty = Literal["certain", "possible", "text"]
CERTAINTIES: tuple[Certainty, ...] = ("certain", "possible", "text")


class Usage(NamedTuple):
    """One occurrence that is, or may be, of a symbol."""

    path: str
    line: int
    at: int
    word: str
    """The symbol's name, or an alias."""
    text: str
    within: str
    kind: str = "read"
    certainty: Certainty = "text"
    of: Defined | None = None
    """The symbol that a certain usage refers to."""
    scope: Definition | None = None

    @property
    def is_in_a_test(self) -> bool:
        scopes = self.scope.outwards() if self.scope else ()
        return hinted_role(self.path) is Role.TEST or any(around.scope.for_tests for around in scopes)


class Tally(NamedTuple):
    """What became of each occurrence of a name, but for those that define the symbols asked about."""

    usages: list[Usage]
    ruled_out: int


def usages_of(name: str, symbols: list[Defined], names: Names, within: Container[str]) -> Tally:
    """Judge each occurrence of a name, and of its aliases. With no symbols, any in the code may be meant."""
    sifter = _Sifter(names, symbols)
    sifted = list(sifter.sift(name, None))
    usages = [usage for _, usage in sifted if usage]
    targets = {found for symbol in symbols for found in symbol.declarations if not found.is_local}
    words = {name}
    while targets and (
        aliases := aliases_of(targets, words, {found.path for found in usages if found.of}, names)
    ):
        words |= aliases.keys()
        for word, paths in aliases.items():
            # Any other use of an alias's word has nothing to do with the symbol's name.
            usages += [
                found
                for _, found in sifter.sift(word, paths if word == "default" else None)
                if found and (found.of or (word != "default" and _may_be_by_alias(found, paths)))
            ]
    for path, word in doubtful_aliases(name, _doubtful_importers(usages), names):
        listed = (found for _, found in _Sifter(names, []).sift(word, {path}))
        usages += [found for found in listed if found and _may_be_by_alias(found, {path})]
    for word in other_names_of(targets, names) - words:
        usages += [
            found for _, found in sifter.sift(word, None) if found and _is_by_another_name(found, targets)
        ]
    usages += [found for symbol in symbols for found in _constructions(symbol, names, within)]
    ruled_out = sum(usage is None and path in within for path, usage in sifted)
    return Tally([usage for usage in usages if usage.path in within], ruled_out)


def _constructions(symbol: Defined, names: Names, within: Container[str]) -> Iterator[Usage]:
    """Yield the usages of a constructor that are written with its class's name. A subclass may run it too."""
    owner = symbol.declarations[0].parent if symbol.kind == "constructor" and symbol.declarations else None
    if owner is None or not owner.is_type or owner.name in ("", symbol.name):
        return
    for usage in usages_of(owner.name, [names.defined(owner)], names, within).usages:
        if usage.kind == "call":
            yield usage._replace(of=usage.of and symbol)
        elif usage.kind == "extends":
            yield usage._replace(certainty="possible", of=None)


def _may_be_by_alias(usage: Usage, aliasing: set[str]) -> bool:
    """In a file that gives an alias, a use of it that is in doubt counts too, and so does a component's template."""
    return usage.path in aliasing and (usage.certainty != "text" or bool(scripts_of(usage.path)))


def _doubtful_importers(usages: list[Usage]) -> set[str]:
    return {usage.path for usage in usages if (usage.kind, usage.certainty) == ("import", "possible")}


def _is_by_another_name(usage: Usage, targets: set[Definition]) -> bool:
    """A usage that is in doubt counts only for a generated accessor, or from another language."""
    is_foreign = usage.scope and all(usage.scope.scoping is not target.scoping for target in targets)
    is_generated = any(usage.word in target.generated_accessors for target in targets)
    return bool(usage.of or ((is_foreign or is_generated) and usage.certainty == "possible"))


class _Sifter:
    """Sorts the occurrences of words by what they have to do with some symbols."""

    def __init__(self, names: Names, symbols: list[Defined]) -> None:
        self._names = names
        self._places = {(symbol.path, symbol.line) for symbol in symbols}
        self._judges = {
            found: judge_of(names.resolver, found.declarations) for found in symbols if found.declarations
        }
        self._families = {judge.target.scoping.family for judge in self._judges.values()}
        self._declarations = {found for symbol in symbols for found in symbol.declarations}

    def sift(self, word: str, paths: set[str] | None) -> Iterator[tuple[str, Usage | None]]:
        """Yield each occurrence's file and its usage, which is None if it is ruled out."""
        for path, occurrences in self._names.occurrences(word, paths).items():
            file = self._names.resolved_file(path) if any(found.mentions for found in occurrences) else None
            declared = file.declared(word) if file else {}
            for occurrence in occurrences:
                here = declared.get(occurrence.at)
                is_declaration = occurrence.defines or (
                    here in self._declarations and here and here.scope.at == occurrence.at
                )
                if is_declaration and (path, occurrence.line) in self._places:
                    continue
                usage = Usage(path, occurrence.line, occurrence.at, word, occurrence.text, occurrence.within)
                if file is None:
                    yield path, _unresolved(usage, occurrence)
                    continue
                scope = file.scope_at(occurrence.at)
                usage = usage._replace(within=scope.qualified_name, scope=scope)
                mentions = [Mention(*mention) for mention in occurrence.mentions or ()]
                yield path, self._in_code(usage, scope, mentions, here) if mentions else usage

    def _in_code(
        self, usage: Usage, scope: Definition, mentions: list[Mention], here: Definition | None
    ) -> Usage | None:
        """`here` is what the occurrence declares or assigns, if anything."""
        if not self._places:
            return usage._replace(kind=mentions[0].kind, certainty="possible")
        if here and (declaring := self._declaring(usage, here, mentions[0])):
            return declaring
        mentions = [mention for mention in mentions if here is None or _names_another(mention, here)]
        if scope.scoping.family not in self._families:
            return self._in_another_language(usage, scope, mentions)
        verdicts = [
            usage._replace(kind=mention.kind, certainty=verdict, of=symbol if verdict == "certain" else None)
            for symbol, judge in self._judges.items()
            for mention in mentions
            if judge.target.scoping.family == scope.scoping.family
            and (verdict := judge.verdict(scope, usage.word, mention, usage.at))
        ]
        if mentions and mentions[0].in_comment:
            return next((found for found in verdicts if found.of), usage)
        if not verdicts and any(map(_is_misread, (scope, *self._declarations))):
            return usage._replace(kind=mentions[0].kind if mentions else "read", certainty="possible")
        return min(verdicts, key=lambda found: CERTAINTIES.index(found.certainty), default=None)

    def _declaring(self, usage: Usage, here: Definition, mention: Mention) -> Usage | None:
        """Return the usage that a declaration or an assignment is, as one of a symbol itself or of its family."""
        declarations = self._names.declarations_of(here)
        for symbol, judge in self._judges.items():
            if declarations == judge.declarations:
                kind = "write" if here.bindings else "type" if judge.target.is_type else "overrides"
                return usage._replace(kind=kind, certainty="certain", of=symbol)
        for symbol, judge in self._judges.items():
            if judge.overrides(here):
                kind = "write" if here.bindings and "." in mention.chain else "overrides"
                return usage._replace(kind=kind, certainty="certain", of=symbol)
        return (
            usage._replace(certainty="possible")
            if any(judge.is_given_as(here) for judge in self._judges.values())
            else None
        )

    def _in_another_language(self, usage: Usage, scope: Definition, mentions: list[Mention]) -> Usage | None:
        """Another language can reach a name only through a binding, a template or a protocol."""
        if not mentions:
            return None
        value = meaning_of(self._names.resolver, scope, usage.word, mentions[0], usage.at)
        return (
            None
            if value and value.means
            else usage._replace(certainty="text" if self._judges else "possible")
        )


def _is_misread(definition: Definition) -> bool:
    return definition.scoping.loses_its_place and definition.in_file[0].scope.has_errors


def _names_another(mention: Mention, declared: Definition) -> bool:
    """Return True if a declaration is a usage too, as in `const {name} = user`, or as the key of a typed object."""
    is_a_member = "." in mention.chain
    if declared.parent and declared.parent.kind == "object":
        return (
            not mention.chain.startswith(UNKNOWN)
            if is_a_member
            else declared.bindings != [] and mention.kind == "read"
        )
    return is_a_member and mention.kind == "read" and declared.kind == "variable"


def _unresolved(usage: Usage, occurrence: Occurrence) -> Usage:
    """Return a usage in a file whose names are not resolved. In code it is possible, and anywhere else text."""
    if occurrence.mentions is not None:
        kind = Mention(*occurrence.mentions[0]).kind if occurrence.mentions else ""
        return usage._replace(kind=kind, certainty="possible") if kind else usage
    language = language_of(usage.path) or plain_language_of(usage.path)
    if language is None or not getattr(language, "is_source", True):
        return usage
    comments, before = language.comments, usage.text.rpartition(usage.word)[0]
    is_commented = usage.text.startswith((*comments.line, *(start for start, _ in comments.blocks), "* "))
    if is_commented and not any(end in before[len(start) :] for start, end in comments.blocks):
        return usage
    is_called = re.search(rf"\b{re.escape(usage.word)}\s*\(", usage.text)
    return usage._replace(kind="call" if is_called else "read", certainty="possible")
