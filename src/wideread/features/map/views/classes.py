"""The class diagram: the types that the rest are built on, with what relates them."""

import re
from collections import Counter

from wideread.code.structure.classes import Foreign, Link, fields_of, links_of, methods_of, types_of
from wideread.code.structure.definitions import Definition
from wideread.code.structure.program import resolver_of
from wideread.code.structure.resolver import Resolver
from wideread.domain.text import counted
from wideread.features.map.diagrams.model import MOST_NODES, Class, ClassDiagram, EmptyDiagram, Relation
from wideread.features.map.views.key_types import Choice, weights_of
from wideread.features.map.views.names import left_out, sentences, short_paths
from wideread.index.index import Index

_MOST_FIELDS, _MOST_METHODS = 4, 5
_MOST_FOREIGN = 6
_MOST_HELD = 24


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
        + [Class(ids[base], base.name, base.where) for base in foreign],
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


def _box(resolver: Resolver, owner: Definition, identity: str, name: str, uses: Counter[str]) -> Class:
    fields = sorted(
        fields_of(resolver, owner), key=lambda field: (field.startswith(("_", "#")), field.isupper())
    )
    methods = methods_of(resolver, owner)
    best = sorted(methods, key=lambda method: (not method.is_public, -uses[method.name]))[:_MOST_METHODS]
    return Class(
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
