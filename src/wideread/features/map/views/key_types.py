"""Choosing the types that a newcomer most needs, in families rather than one by one."""

import re
from collections import Counter
from itertools import takewhile
from math import log2
from posixpath import dirname

from wideread.code.structure.classes import Link, methods_of
from wideread.code.structure.definitions import Definition
from wideread.code.structure.resolver import Resolver
from wideread.index.extract import Extractor
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.languages import LANGUAGES

_CANDIDATES = 400
_ERRORS = ("Error", "Exception", "Warning")
_MOST_PAGES = 2_000
_WELL_KNOWN = 10
_WORTH_OF_DOCS = 3
_AS_CODE = re.compile(r"(?<=[`.~])[A-Z]\w++|\b[A-Z]\w++(?=[(`])")


def _names_in(path: str, text: str, tree: object) -> list[str]:
    return sorted(set(_AS_CODE.findall(text)))


_NAMED = Extractor("named-types", _names_in, frozenset(language.name for language in LANGUAGES))


def weights_of(
    index: Index, resolver: Resolver, types: list[Definition], links: list[Link]
) -> dict[Definition, float]:
    """A type matters as far as others extend, hold and import it, as the docs name it, and as it has behaviour."""
    descendants = Counter(base for type_ in types for base in resolver.hierarchy.lineage(type_)[1:])
    held = Counter(link.target for link in links if link.kind == "has")
    holding = Counter(link.source for link in links if link.kind == "has")
    imported: Counter[Definition] = Counter()
    tested: Counter[Definition] = Counter()
    for statement in index.imports.edges:
        if file := resolver.files.get(statement.target):
            users = imported if statement.path in resolver.files else tested
            for name, _ in statement.names:
                value = resolver.value(file, name) if name[:1].isupper() else None
                users.update(value.of[:1] if value and value.kind == "definition" else ())
    documented = _documented(index)
    namesakes = Counter(type_.name for type_ in types)

    def weight(type_: Definition) -> float:
        methods = len(methods_of(resolver, type_))
        counts = (descendants[type_], held[type_], min(holding[type_], methods), imported[type_])
        mentions = documented[type_.name] / namesakes[type_.name]
        # What users are told to extend is often a thin face on a base that does the work.
        faced = resolver.hierarchy.lineage(type_)[1:2] if mentions >= _WELL_KNOWN else []
        size = log2(2 + methods + sum(len(methods_of(resolver, base)) for base in faced))
        is_minor = type_.name.endswith(_ERRORS) or type_.kind == "enum" or not type_.is_public
        # What the tests import tells what the project offers, but also what helps to test it.
        use = 1 + sum(log2(1 + count) for count in counts) + min(3, log2(1 + tested[type_]))
        use += _WORTH_OF_DOCS * log2(1 + mentions)
        return use * size * (0.3 if is_minor else 1)

    return {type_: weight(type_) for type_ in types}


def _documented(index: Index) -> Counter[str]:
    """In how many pages of the docs each name is written as code."""
    pages = [path for path in index.snapshot.files if hinted_role(path) is Role.DOCS][:_MOST_PAGES]
    return Counter(name for names in index.extract([_NAMED], pages)[_NAMED].values() for name in names)


class Choice:
    """A choice of types to draw. It favours those linked to the chosen, and new folders and families."""

    def __init__(self, weights: dict[Definition, float], links: list[Link]) -> None:
        self._weights = weights
        self._parents: dict[Definition, list[Definition]] = {type_: [] for type_ in weights}
        self._neighbours: dict[Definition, list[Definition]] = {type_: [] for type_ in weights}
        for source, target, kind, _ in links:
            if isinstance(target, Definition):
                self._neighbours[source].append(target)
                self._neighbours[target].append(source)
                self._parents[source] += [target] if kind != "has" else []
        self._chosen: list[Definition] = []
        self._crowding: Counter[Definition | str] = Counter()

    def make(self, depth: int, room: int) -> list[Definition]:
        near = [type_ for type_ in self._weights if len(self._line(type_, depth + 1)) <= depth + 1]
        candidates = sorted(near or self._weights, key=lambda type_: -self._weights[type_])[:_CANDIDATES]
        while candidates and len(self._chosen) < room:
            best = max(candidates, key=self._worth)
            for type_ in self._family(best, depth)[: room - len(self._chosen)]:
                self._chosen.append(type_)
                self._crowding.update([type_.path, dirname(type_.path), *self._parents[type_]])
            candidates = [type_ for type_ in candidates if type_ not in self._chosen]
        return self._chosen

    def _family(self, start: Definition, depth: int) -> list[Definition]:
        """Return a type with its bases, or else its best neighbour, as far as they matter in their own right."""
        family = [type_ for type_ in dict.fromkeys(self._line(start, depth)) if type_ not in self._chosen]
        if len(family) == 1 and self._neighbours[start] and not self._is_linked(start):
            family.append(max(self._neighbours[start], key=self._worth))
        return list(takewhile(lambda type_: self._weights[type_] >= self._weights[start] / 2, family))

    def _line(self, start: Definition, most: int) -> list[Definition]:
        """Return a type and its ancestors, going up by the weightiest base of each."""
        line = [start]
        while len(line) <= most and (parents := self._parents[line[-1]]):
            line.append(max(parents, key=self._weights.__getitem__))
        return line

    def _is_linked(self, type_: Definition) -> bool:
        return any(other in self._chosen for other in self._neighbours[type_])

    def _worth(self, type_: Definition) -> float:
        siblings = max((self._crowding[parent] for parent in self._parents[type_]), default=0)
        closeness = 1.3 if self._is_linked(type_) else 1 if self._neighbours[type_] else 0.8
        variety = (
            0.75**siblings * 0.9 ** self._crowding[type_.path] * 0.95 ** self._crowding[dirname(type_.path)]
        )
        return self._weights[type_] * closeness * variety
