"""The methods that overrode one which was renamed or removed, and now override nothing."""

import re
from collections.abc import Iterator

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.dangling.imports import dangling
from wideread.checks.wholeness.dangling.names import LostName
from wideread.domain.results import Problem
from wideread.index.index import Index
from wideread.index.names.definitions import Definition

_MARK = re.compile(r"\b[Oo]verride\b")


def orphaned_overrides(lost: LostName, change: ProjectChange) -> Iterator[Problem]:
    before, after = change.before.names.resolver.hierarchy, change.after.names.resolver.hierarchy
    gone = {
        owner: method
        for method in lost.definitions
        if method.is_callable and method.kind != "constructor" and not method.scoping.structural_types
        if (owner := before.owner_of(method)) and not method.name.startswith("__")
    }
    symbols = change.after.names.definitions(lost.word) if gone else ()
    for method in (found for symbol in symbols for found in symbol.declarations):
        owner, earlier_owner = after.owner_of(method), _earlier_owner(method, change)
        if owner is None or earlier_owner is None:
            continue
        ancestors = {kin.name: kin for kin in after.ancestors(owner) - set(after.parts(owner))}
        if any(lost.word in after.members(kin) or lost.word in kin.scope.names for kin in ancestors.values()):
            continue
        for old_base in before.ancestors(earlier_owner) & gone.keys():
            if base := ancestors.get(old_base.name):
                added = (
                    after.members(base).keys() - before.members(old_base).keys() - after.members(owner).keys()
                )
                yield from _problems(method, base, lost.definitions[gone[old_base]], added, change.after)


def _earlier_owner(method: Definition, change: ProjectChange) -> Definition | None:
    names = change.before.names
    file = names.resolved_file(change.origin_of(method.path) or "")
    namesakes = (found for found in (file.in_file if file else ()) if found.name == method.name)
    same = (found for found in namesakes if found.qualified_name == method.qualified_name)
    return next(map(names.resolver.hierarchy.owner_of, same), None)


def _problems(
    method: Definition, base: Definition, new_name: str, added: set[str], index: Index
) -> Iterator[Problem]:
    """`added` are the base's new methods that the subclass lacks.

    An override that is not marked as one is a fault only if the base's method lives on under another name.
    """
    said = f"`{method.qualified_name}` overrode a method of `{base.name}` in {base.path}"
    where = method.name, method.path, method.scope.line
    if new_name in added:
        yield dangling(*where, f"{said}, which was renamed to `{new_name}`", "")
    elif _is_marked(method, base, index):
        doubt = "a type from outside the project may have it too" if _has_foreign_bases(method, index) else ""
        yield dangling(*where, f"{said}, which is gone", doubt)
    elif added:
        yield dangling(*where, f"{said}, which may have become `{min(added)}`", "it may stand alone now")


def _is_marked(method: Definition, base: Definition, index: Index) -> bool:
    """Return True if a compiler is told that the method overrides another, as it is in a trait's `impl` block."""
    if method.scoping.module_tree:
        traits = method.parent.scope.bases if method.parent else ()
        return any(written.rpartition(".")[2] == base.name for written, _ in traits)
    head = (
        index.snapshot.load(method.path)
        .text.encode(errors="replace")[: method.scope.at]
        .decode(errors="replace")
    )
    *above, own = head.split("\n")
    annotation = above[-1] if above and re.fullmatch(r"\s*@[\w.]+\s*", above[-1]) else ""
    return bool(_MARK.search(f"{annotation} {own}"))


def _has_foreign_bases(method: Definition, index: Index) -> bool:
    hierarchy = index.names.resolver.hierarchy
    owner = None if method.scoping.module_tree else hierarchy.owner_of(method)
    ancestors = hierarchy.ancestors(owner) if owner else ()
    return any(base.definition is None for kin in ancestors for base in hierarchy.bases(kin))
