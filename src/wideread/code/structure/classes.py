"""The project's types, and how they are related."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from wideread.index.names.definitions import Definition
from wideread.index.names.hierarchy import Base
from wideread.index.names.resolver import Resolver
from wideread.languages.imports import Reach
from wideread.languages.scopes import CALLABLE_KINDS


class Foreign(NamedTuple):
    """A base that the snapshot lacks."""

    name: str
    where: Literal["external", "outside the target"]


class Link(NamedTuple):
    """One relation between two types."""

    source: Definition
    target: Definition | Foreign
    kind: Literal["extends", "implements", "has"]
    label: str = ""


def types_of(resolver: Resolver) -> list[Definition]:
    """Those with a name, outside functions. In JavaScript, a function with methods is one."""
    hierarchy = resolver.hierarchy
    return [
        each
        for file in resolver.files.values()
        for each in file.in_file
        if each.name and each.parent and each.parent.kind not in CALLABLE_KINDS
        if each.is_type or (each.kind == "function" and each.name[0].isupper() and hierarchy.members(each))
        if each.kind not in ("type", "mixin") or methods_of(resolver, each)
        if hierarchy.parts(each)[0] is each
    ]


def methods_of(resolver: Resolver, owner: Definition) -> list[Definition]:
    members = (named[0] for named in resolver.hierarchy.members(owner).values())
    return [each for each in members if each.kind in ("function", "prototype")]


def fields_of(resolver: Resolver, owner: Definition) -> list[str]:
    members = resolver.hierarchy.members(owner)
    parts = resolver.hierarchy.parts(owner) if owner.is_type else []
    names = [
        name
        for part in parts
        for name in part.scope.names
        if name not in (*members, "this") and name[0] != "@"
    ]
    return names + [name for name, named in members.items() if named[0].kind in ("property", "variant")]


def links_of(resolver: Resolver, types: list[Definition]) -> list[Link]:
    known = set(types)
    links = [link for each in types for link in (*_inherited(resolver, each), *_held(resolver, each))]
    satisfied = list(_satisfied(resolver, [each for each in types if each.scoping.structural_types]))
    implied = {
        (link.source, base)
        for link in satisfied
        if isinstance(link.target, Definition)
        for base in resolver.hierarchy.lineage(link.target)[1:]
    }
    links += [link for link in satisfied if (link.source, link.target) not in implied]
    pairs: dict[tuple[Definition, Definition | Foreign], Link] = {}
    for link in links:
        if link.target is not link.source and (isinstance(link.target, Foreign) or link.target in known):
            pairs.setdefault((link.source, link.target), link)
    return list(pairs.values())


def _inherited(resolver: Resolver, owner: Definition) -> Iterator[Link]:
    for base in resolver.hierarchy.bases(owner):
        if target := base.definition or _foreign(resolver, owner, base):
            is_interface = isinstance(target, Definition) and target.kind == "interface" != owner.kind
            if owner.scoping.structural_types and owner.kind == "struct":
                yield Link(owner, target, "extends", "embeds")
            else:
                yield Link(
                    owner, target, "implements" if is_interface or base.relation != "extends" else "extends"
                )


def _foreign(resolver: Resolver, owner: Definition, base: Base) -> Foreign | None:
    if base.value and base.value.kind == "external" and "." in base.value.name:
        return Foreign(base.value.name, "external")
    bindings = (
        imported
        for name in (base.written, base.written.partition(".")[0])
        for imported in resolver.modules.bound(owner.in_file[0], name)
    )
    if any(each.statement.reach is Reach.OUTSIDE for each in bindings):
        return Foreign(base.written, "outside the target")
    return None


def _held(resolver: Resolver, owner: Definition) -> Iterator[Link]:
    for name in owner.scope.names if owner.is_type else ():
        value = resolver.members.held(owner, name) if name != "this" and name[0] != "@" else None
        while value and value.kind in ("many", "table"):
            value = value.element
        if value and value.kind == "instance" and value.of[0].name:
            yield Link(owner, resolver.hierarchy.parts(value.of[0])[0], "has", name)


def _satisfied(resolver: Resolver, types: list[Definition]) -> Iterator[Link]:
    """A Go type implements each interface whose methods it has, with the same signatures."""
    hierarchy = resolver.hierarchy
    having: dict[tuple[str, ...], set[Definition]] = {}
    for each in types:
        for method in _method_set(resolver, each) if each.kind != "interface" else ():
            having.setdefault(method, set()).add(each)
    for interface in (each for each in types if each.kind == "interface"):
        is_whole = all(
            base.definition for each in hierarchy.lineage(interface) for base in hierarchy.bases(each)
        )
        if is_whole and (wanted := _method_set(resolver, interface)):
            found = set.intersection(*(having.get(method, set()) for method in wanted))
            for each in sorted(found, key=lambda each: (each.path, each.scope.line)):
                # What a type has from one that it embeds is shown there.
                if not any(base.definition in (*found, interface) for base in hierarchy.bases(each)):
                    yield Link(each, interface, "implements")


def _method_set(resolver: Resolver, owner: Definition) -> set[tuple[str, ...]]:
    """An unexported name belongs to its package."""
    return {
        (method.name, method.scope.signature, method.path.rpartition("/")[0] if method.scope.private else "")
        for each in resolver.hierarchy.lineage(owner)
        for method in methods_of(resolver, each)
    }
