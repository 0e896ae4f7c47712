"""The class diagram: the types that the rest are built on, with what relates them."""

import re
from collections import Counter
from itertools import takewhile
from math import log2
from posixpath import dirname

from wideread.code.structure.classes import Foreign, Link, fields_of, links_of, methods_of, types_of
from wideread.code.structure.program import resolver_of
from wideread.domain.text import counted
from wideread.features.map.diagrams.model import MOST_NODES, ClassBox, ClassDiagram, EmptyDiagram, Relation
from wideread.features.map.views.names import left_out, sentences, short_paths
from wideread.index.extract import Extractor
from wideread.index.hints import Role, hinted_role
from wideread.index.index import Index
from wideread.index.names.definitions import Definition
from wideread.index.names.resolver import Resolver
from wideread.languages import LANGUAGES

_MOST_FIELDS, _MOST_METHODS = 4, 5
_MOST_FOREIGN = 6
_MOST_HELD = 24
_CANDIDATES = 400
_ERRORS = ("Error", "Exception", "Warning")
_MOST_PAGES = 2_000
_WELL_KNOWN = 10
_WORTH_OF_DOCS = 3
_AS_CODE = re.compile(r"(?<=[`.~])[A-Z]\w++|\b[A-Z]\w++(?=[(`])")


def class_diagram(index: Index, depth: int, include_external: bool) -> ClassDiagram | EmptyDiagram:
    resolver = resolver_of(index)
    types = types_of(resolver)
    if not types:
        return EmptyDiagram(sentences("No class, interface, struct or trait was found.", left_out(index)))
    links = [
        link
        for link in links_of(resolver, types)
        if include_external or not (isinstance(link.target, Foreign) and link.target.where == "external")
    ]
    weights = weights_of(index, resolver, types, links)
    room = MOST_NODES - min(_MOST_FOREIGN, len({k.target for k in links if isinstance(k.target, Foreign)}))
    shown = types if len(types) <= room else Choice(weights, links).make(depth, room)
    bases = Counter(k.target for k in links if k.source in shown and isinstance(k.target, Foreign))
    foreign = [base for base, _ in bases.most_common(MOST_NODES - len(shown))]
    ids = {type_: f"class{number}" for number, type_ in enumerate([*shown, *foreign])}
    among = [link for link in links if link.source in ids and link.target in ids]
    drawn = _thinned(among, weights)
    names = _names(shown)
    uses = _member_uses(resolver)
    return ClassDiagram(
        sentences(
            _summary(types, names, links, depth),
            f"Links through fields that had no room: {len(among) - len(drawn)}." * (len(among) > len(drawn)),
            f"Bases from elsewhere that had no room: {len(bases) - len(foreign)}."
            * (len(bases) > len(foreign)),
            left_out(index),
        ),
        [_box(resolver, type_, ids[type_], names[type_], uses) for type_ in shown]
        + [ClassBox(ids[base], base.name, base.where) for base in foreign],
        [Relation(ids[link.source], ids[link.target], link.kind, link.label) for link in drawn],
    )


def _thinned(links: list[Link], weights: dict[Definition, float]) -> list[Link]:
    """Keep all inheritance. Of links through fields, each type's first holder comes before any second."""
    holders: Counter[object] = Counter()
    turns = {}
    for link in sorted(
        (link for link in links if link.kind == "has"), key=lambda link: -weights[link.source]
    ):
        turns[link] = holders[link.target]
        holders[link.target] += 1
    return [link for link in links if link.kind != "has"] + sorted(turns, key=turns.__getitem__)[:_MOST_HELD]


def _names(shown: list[Definition]) -> dict[Definition, str]:
    """Name each type, adding its module where two have one name."""
    plain = {
        type_: f"{type_.parent.name}.{type_.name}"
        if type_.parent and type_.parent.kind == "class"
        else type_.name
        for type_ in shown
    }
    counts = Counter(plain.values())
    modules = {type_: re.sub(r"(?:/(?:__init__|index|mod))?\.\w+$", "", type_.path) for type_ in shown}
    short = short_paths(modules.values())
    return {
        type_: name if counts[name] == 1 else f"{name} ({short[modules[type_]]})"
        for type_, name in plain.items()
    }


def _member_uses(resolver: Resolver) -> Counter[str]:
    """In how many files a name is called. It only orders a type's members."""
    return Counter(
        name
        for file in resolver.files.values()
        for name in {
            site[0].rpartition(".")[2] for definition in file.in_file for site in definition.scope.sites
        }
    )


def _box(resolver: Resolver, owner: Definition, identity: str, name: str, uses: Counter[str]) -> ClassBox:
    fields = sorted(
        fields_of(resolver, owner), key=lambda field: (field.startswith(("_", "#")), field.isupper())
    )
    methods = methods_of(resolver, owner)
    best = sorted(methods, key=lambda method: (not method.is_public, -uses[method.name]))[:_MOST_METHODS]
    return ClassBox(
        identity,
        name,
        "" if owner.kind in ("class", "function") else owner.kind,
        fields[:_MOST_FIELDS],
        [f"{method.name}()" for method in methods if method in best],
        len(fields[_MOST_FIELDS:]) + len(methods) - len(best),
    )


def _summary(types: list[Definition], shown: dict[Definition, str], links: list[Link], depth: int) -> str:
    if len(shown) == len(types):
        return f"{counted(len(types), 'type')}, with inheritance and the types that fields hold."
    hidden = Counter(
        shown[target]
        for source, target, kind, _ in links
        if kind != "has" and source not in shown and isinstance(target, Definition) and target in shown
    )
    most = ", ".join(f"{count:,} of {name}" for name, count in hidden.most_common(4))
    return sentences(
        f"{len(shown)} of {len(types):,} types: those most extended, held, imported and documented,",
        f"down to {counted(depth, 'level')} of inheritance.",
        f"The {len(types) - len(shown):,} left out include direct subtypes: {most}." if most else "",
        "Target a folder or a file to see others.",
    )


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
