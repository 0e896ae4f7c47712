"""Every place where a symbol's name stands, each listed with how sure we are, or counted as another's."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wideread.domain.symbols import Symbol
from wideread.index.names.definitions import Definition, Value
from wideread.index.names.extractor import Occurrence
from wideread.index.names.judge import Judge, meaning_of
from wideread.index.names.modules import Imported
from wideread.index.names.resolver import Resolver
from wideread.languages import language_in, language_of, plain_language_of
from wideread.languages.mentions import Mention
from wideread.languages.scopes import EXPORT

Certainty = Literal["certain", "possible", "text"]
CERTAINTIES: tuple[Certainty, ...] = ("certain", "possible", "text")
Search = Callable[[str, Collection[str] | None], dict[str, list[Occurrence]]]
"""Finds a word in the given files, or in all."""


class Defined(NamedTuple):
    """A symbol, as a result shows it."""

    path: str
    line: int
    end_line: int
    symbol: str
    kind: str
    declarations: tuple[Definition, ...] = ()
    """It has none if its language's names are not resolved."""

    @property
    def name(self) -> str:
        return self.declarations[0].name if self.declarations else self.symbol.rpartition(".")[2]


class Usage(NamedTuple):
    """One occurrence that is, or may be, of a symbol."""

    path: str
    line: int
    text: str
    within: str
    kind: str
    certainty: Certainty
    of: Defined | None = None
    """The symbol that a certain usage refers to."""
    at: int = -1
    word: str = ""
    scope: Definition | None = None


@dataclass
class Found:
    """What became of each occurrence of a name, but for those that define the symbols asked about."""

    usages: list[Usage] = field(default_factory=list)
    ruled_out: int = 0


class Names:
    """Answers questions about the names of one snapshot. It resolves only the files that hold a name."""

    def __init__(self, resolver: Resolver, search: Search) -> None:
        self.resolver, self.search = resolver, search

    def definitions(self, name: str, paths: Collection[str] | None = None) -> list[Defined]:
        """Return all that is defined under a name, local variables too, in these files or in any."""
        found: dict[Defined, None] = {}
        for path, occurrences in self._read(name, paths).items():
            declared = file.declared(name) if (file := self.resolved_file(path)) else {}
            for occurrence in occurrences:
                if definition := declared.get(occurrence.at):
                    found[self.defined(definition)] = None
                elif occurrence.defines:
                    symbol = Symbol(*occurrence.defines)
                    found[Defined(path, symbol.line, symbol.end_line, symbol.qualified_name, symbol.kind)] = (
                        None
                    )
        return list(found)

    def referred_to(self, path: str, line: int, name: str) -> list[Defined]:
        """Return what the mentions of a name on a line refer to."""
        file = self.resolved_file(path)
        values = [
            meaning_of(self.resolver, file.scope_at(occurrence.at), name, Mention(*mention), occurrence.at)
            for occurrence in self.search(name, [path]).get(path, ())
            for mention in occurrence.mentions or ()
            if file and occurrence.line == line
        ]
        return list(dict.fromkeys(self.defined(found) for value in values if value for found in value.means))

    def defined(self, definition: Definition) -> Defined:
        declarations = self._declarations_of(definition)
        shown = next((found for found in declarations if found.kind != "prototype"), declarations[0])
        is_method = shown.kind in ("function", "prototype") and self.resolver.hierarchy.owner_of(shown)
        kind = "method" if is_method else "function" if shown.kind == "prototype" else shown.kind
        scope = shown.scope
        return Defined(shown.path, scope.line, scope.end_line, shown.qualified_name, kind, declarations)

    def usages(self, name: str, symbols: list[Defined], within: Container[str]) -> Found:
        """Judge each occurrence of a name, and of its aliases. With no symbols, any in the code may be meant."""
        judges = {
            symbol: Judge(self.resolver, symbol.declarations) for symbol in symbols if symbol.declarations
        }
        found = Found()
        for path, occurrences in self._read(name, None).items():
            for usage in self._judged(path, name, occurrences, symbols, judges):
                found.ruled_out += usage is None and path in within
                found.usages += [usage] if usage else []
        seen = {name}
        while aliases := {
            word: paths for word, paths in self._aliases(found, judges).items() if word not in seen
        }:
            seen |= aliases.keys()
            for word, paths in aliases.items():
                for path, occurrences in self._read(word, paths if word == "default" else None).items():
                    usages = self._judged(path, word, occurrences, symbols, judges)
                    found.usages += [usage for usage in usages if usage and usage.certainty == "certain"]
        return Found([usage for usage in found.usages if usage.path in within], found.ruled_out)

    def resolved_file(self, path: str) -> Definition | None:
        self.resolver.modules.read([path])
        file = self.resolver.files.get(path)
        return file if file and file.scoping.family else None

    def _read(self, word: str, paths: Collection[str] | None) -> dict[str, list[Occurrence]]:
        found = self.search(word, paths)
        self.resolver.modules.read(path for path, places in found.items() if any(p.mentions for p in places))
        return found

    def _declarations_of(self, definition: Definition) -> tuple[Definition, ...]:
        """Return the declarations that are one symbol with this one, such as a property's getter and setter."""
        parent, scoping = definition.parent, definition.scoping
        if parent is None:
            return (definition,)
        if scoping.implicit_this and definition.kind == "constructor" and definition.name == parent.name:
            return self._declarations_of(parent)
        if definition.is_type and scoping.partial_types:
            return tuple(self.resolver.hierarchy.parts(definition))
        if scoping.overloads or (definition.bindings and not scoping.redefines) or parent.kind == "impl":
            return (definition,)
        if owner := self.resolver.hierarchy.owners.get(definition):
            return tuple(self.resolver.hierarchy.members(owner).get(definition.name, [definition]))
        holders = self.resolver.modules.package_of(parent) if parent.kind == "file" else [parent]
        same = [child for holder in holders for child in holder.children.get(definition.name, ())]
        variable = parent.variable_at(definition.name, None)
        if scoping.erases_interfaces:
            # A type and a value of one name are two symbols.
            return (
                tuple(found for found in same if _is_only_a_type(found) == _is_only_a_type(definition))
                if not definition.bindings
                else (definition,)
            )
        same += [variable] if variable and scoping.redefines else []
        return tuple(same) if definition in same else (definition,)

    def _judged(
        self,
        path: str,
        word: str,
        occurrences: list[Occurrence],
        symbols: list[Defined],
        judges: dict[Defined, Judge],
    ) -> Iterator[Usage | None]:
        """Yield None for each occurrence that is ruled out."""
        file = self.resolved_file(path) if any(occurrence.mentions for occurrence in occurrences) else None
        declared = file.declared(word) if file else {}
        places = {(symbol.path, symbol.line) for symbol in symbols}
        for occurrence in occurrences:
            usage = Usage(
                path,
                occurrence.line,
                occurrence.text,
                occurrence.within,
                "read",
                "text",
                None,
                occurrence.at,
                word,
            )
            if file is None and occurrence.defines and (path, occurrence.line) in places:
                continue
            if file is None:
                yield _unresolved(usage, occurrence)
                continue
            scope, here = file.scope_at(occurrence.at), declared.get(occurrence.at)
            usage = usage._replace(within=scope.qualified_name, scope=scope)
            if (
                here
                and (path, occurrence.line) in places
                and any(here in j.declarations for j in judges.values())
            ):
                if occurrence.at == here.scope.at:
                    continue
            yield (
                self._in_code(usage, scope, here, occurrence, symbols, judges)
                if occurrence.mentions
                else usage
            )

    def _in_code(
        self,
        usage: Usage,
        scope: Definition,
        here: Definition | None,
        occurrence: Occurrence,
        symbols: list[Defined],
        judges: dict[Defined, Judge],
    ) -> Usage | None:
        mentions = [Mention(*mention) for mention in occurrence.mentions or ()]
        if not symbols:
            return usage._replace(kind=mentions[0].kind, certainty="possible")
        verdicts: list[Usage] = []
        for symbol, judge in judges.items():
            if here and (kind := self._declaring(here, judge, mentions[0])):
                return usage._replace(kind=kind, certainty="certain", of=symbol)
        # A declaration is no mention, unless it also takes a value apart, as `const {name} = user` does.
        mentions = [m for m in mentions if here is None or _reads_another(m, here)]
        for symbol, judge in judges.items():
            for mention in mentions if judge.target.scoping.family == scope.scoping.family else ():
                if verdict := judge.verdict(scope, usage.word, mention, occurrence.at):
                    of = symbol if verdict == "certain" else None
                    verdicts.append(usage._replace(kind=mention.kind, certainty=verdict, of=of))
        if verdicts:
            return min(verdicts, key=lambda found: CERTAINTIES.index(found.certainty))
        is_foreign = not any(judge.target.scoping.family == scope.scoping.family for judge in judges.values())
        if is_foreign and mentions:
            # Another language can reach a name only through a binding, a template or a protocol.
            value = meaning_of(self.resolver, scope, usage.word, mentions[0], occurrence.at)
            if not (value and value.means):
                return usage._replace(certainty="text" if judges else "possible")
        return None

    def _declaring(self, here: Definition, judge: Judge, mention: Mention) -> str:
        """Return the kind of usage that a declaration or an assignment is of a symbol, if it is one."""
        if here in judge.declarations or self._declarations_of(here) == judge.declarations:
            return "write" if here.bindings else "type" if judge.target.is_type else "overrides"
        if judge.overrides(here):
            return "write" if here.bindings and "." in mention.chain else "overrides"
        return ""

    def _aliases(self, found: Found, judges: dict[Defined, Judge]) -> dict[str, set[str]]:
        """Return the other names that imports and exports give the symbols, each with the files that give it."""
        targets = {
            declared for judge in judges.values() for declared in judge.declarations if not declared.is_local
        }
        words = {usage.word for usage in found.usages} | {target.name for target in targets}
        exposing = {target.path for target in targets} | {usage.path for usage in found.usages if usage.of}
        aliases: dict[str, set[str]] = {}
        for file, word, value in self._renamed(exposing, words) if targets else ():
            if value and not targets.isdisjoint(value.means):
                aliases.setdefault(word, set()).add(file.path)
        return aliases

    def _renamed(self, exposing: set[str], words: set[str]) -> Iterable[tuple[Definition, str, Value | None]]:
        lookup = self.resolver.lookup
        for statement in self.resolver.modules.graph.edges:
            for name, local in statement.names:
                is_whole = name in ("", "default") and statement.target in exposing
                is_renamed = (
                    (is_whole or name in words)
                    and local not in words
                    and "." not in local
                    and ":" not in local
                )
                if (
                    is_renamed
                    and (name or runs_as_script(statement.path))
                    and (file := self.resolved_file(statement.path))
                ):
                    yield file, local, lookup.imported(file, Imported(statement, (name,) if name else ()))
        for file in filter(None, map(self.resolved_file, exposing)):
            for name in file.scope.names:
                if name.startswith(EXPORT) and (word := name.removeprefix(EXPORT)) not in words:
                    if file.scope.names[name][-1][0] in words:
                        yield file, word, lookup.member(Value("definition", (file,)), word)


def runs_as_script(path: str) -> bool:
    language = language_in(path)
    return bool(language and language.scopes and language.scopes().default_exports)


def _is_only_a_type(definition: Definition) -> bool:
    return definition.kind in ("interface", "type", "alias")


def _reads_another(mention: Mention, declared: Definition) -> bool:
    return declared.scoping.erases_interfaces and (
        (mention.kind == "read" and ("." in mention.chain) != (declared.kind == "field"))
        and (declared.kind != "field" or bool(declared.parent and declared.parent.kind == "object"))
    )


def _unresolved(usage: Usage, occurrence: Occurrence) -> Usage:
    """Return a usage in a file whose names are not resolved. In code it is possible, and anywhere else text."""
    if occurrence.mentions is not None:
        kind = Mention(*occurrence.mentions[0]).kind if occurrence.mentions else ""
        return usage._replace(kind=kind, certainty="possible") if kind else usage
    language = language_of(usage.path) or plain_language_of(usage.path)
    if language is None or not getattr(language, "is_source", True):
        return usage
    if usage.text.startswith(
        (*language.comments.line, *(start for start, _ in language.comments.blocks), "* ")
    ):
        return usage
    is_called = re.search(rf"\b{re.escape(usage.word)}\s*\(", usage.text)
    return usage._replace(kind="call" if is_called else "read", certainty="possible")
