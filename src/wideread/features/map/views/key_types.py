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
    descendants = Counter(base for each in types for base in resolver.hierarchy.lineage(each)[1:])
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
    namesakes = Counter(each.name for each in types)

    def weight(each: Definition) -> float:
        methods = len(methods_of(resolver, each))
        counts = (descendants[each], held[each], min(holding[each], methods), imported[each])
        mentions = documented[each.name] / namesakes[each.name]
        # What users are told to extend is often a thin face on a base that does the work.
        faced = resolver.hierarchy.lineage(each)[1:2] if mentions >= _WELL_KNOWN else []
        size = log2(2 + methods + sum(len(methods_of(resolver, base)) for base in faced))
        is_minor = each.name.endswith(_ERRORS) or each.kind == "enum" or not each.is_public
        # What the tests import tells what the project offers, but also what helps to test it.
        use = 1 + sum(log2(1 + count) for count in counts) + min(3, log2(1 + tested[each]))
        use += _WORTH_OF_DOCS * log2(1 + mentions)
        return use * size * (0.3 if is_minor else 1)

    return {each: weight(each) for each in types}


def _documented(index: Index) -> Counter[str]:
    """In how many pages of the docs each name is written as code."""
    pages = [path for path in index.snapshot.files if hinted_role(path) is Role.DOCS][:_MOST_PAGES]
    return Counter(name for names in index.extract([_NAMED], pages)[_NAMED].values() for name in names)


class Choice:
    """It favours what is linked to those already chosen, and folders and families not yet seen."""

    def __init__(self, weights: dict[Definition, float], links: list[Link]) -> None:
        self._weights = weights
        self._parents: dict[Definition, list[Definition]] = {each: [] for each in weights}
        self._neighbours: dict[Definition, list[Definition]] = {each: [] for each in weights}
        for source, target, kind, _ in links:
            if isinstance(target, Definition):
                self._neighbours[source].append(target)
                self._neighbours[target].append(source)
                self._parents[source] += [target] if kind != "has" else []
        self._chosen: list[Definition] = []
        self._crowding: Counter[Definition | str] = Counter()

    def make(self, depth: int, room: int) -> list[Definition]:
        near = [each for each in self._weights if len(self._line(each, depth + 1)) <= depth + 1]
        candidates = sorted(near or self._weights, key=lambda each: -self._weights[each])[:_CANDIDATES]
        while candidates and len(self._chosen) < room:
            best = max(candidates, key=self._worth)
            for each in self._family(best, depth)[: room - len(self._chosen)]:
                self._chosen.append(each)
                self._crowding.update([each.path, dirname(each.path), *self._parents[each]])
            candidates = [each for each in candidates if each not in self._chosen]
        return self._chosen

    def _family(self, start: Definition, depth: int) -> list[Definition]:
        """With its bases, or else its best neighbour, as far as they matter in their own right."""
        family = [each for each in dict.fromkeys(self._line(start, depth)) if each not in self._chosen]
        if len(family) == 1 and self._neighbours[start] and not self._is_linked(start):
            family.append(max(self._neighbours[start], key=self._worth))
        return list(takewhile(lambda each: self._weights[each] >= self._weights[start] / 2, family))

    def _line(self, start: Definition, most: int) -> list[Definition]:
        """Upwards, by the weightiest base of each."""
        line = [start]
        while len(line) <= most and (parents := self._parents[line[-1]]):
            line.append(max(parents, key=self._weights.__getitem__))
        return line

    def _is_linked(self, each: Definition) -> bool:
        return any(other in self._chosen for other in self._neighbours[each])

    def _worth(self, each: Definition) -> float:
        siblings = max((self._crowding[parent] for parent in self._parents[each]), default=0)
        closeness = 1.3 if self._is_linked(each) else 1 if self._neighbours[each] else 0.8
        variety = (
            0.75**siblings * 0.9 ** self._crowding[each.path] * 0.95 ** self._crowding[dirname(each.path)]
        )
        return self._weights[each] * closeness * variety
