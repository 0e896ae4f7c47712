"""Whether code outside the project knows a symbol by its name: a base class, the runtime or a test runner."""

import re
from collections.abc import Iterator

from wideread.domain.markdown import code_span
from wideread.domain.results import Problem
from wideread.features.edits.renaming.family import Family, is_a_parameter
from wideread.features.edits.renaming.leftovers import dangling
from wideread.features.edits.renaming.sites import Survey
from wideread.features.edits.renaming.subject import refusal
from wideread.index.names.definitions import Definition
from wideread.index.names.hierarchy import Base
from wideread.languages import language_in
from wideread.languages.imports import Reach
from wideread.languages.scopes import FIXTURE
from wideread.workspace.snapshot import Snapshot

# These give a class no members that a subclass could override.
_BARE_BASES = frozenset(
    "ABC Cloneable Enum Flag Generic IntEnum IntFlag NamedTuple Protocol Serializable StrEnum TypedDict".split()
)
_OF_ERRORS = ("cause", "code", "message", "name", "stack")


def require_no_outside_override(family: Family, snapshot: Snapshot) -> None:
    for found in family.declarations:
        if _surely_overrides_outside(found, family, snapshot):
            raise refusal(
                f"symbol: {found.qualified_name} at {found.path}:{found.scope.line} overrides or implements "
                "a member from outside the project, so its name is not free.",
                "Keep the name, or add a method of the new name that calls it.",
            )


def outside_problems(family: Family, new_name: str, survey: Survey, snapshot: Snapshot) -> Iterator[Problem]:
    """Yield a problem for each declaration that may be reached by its name from outside."""
    for found in family.declarations:
        reasons = (*_conventions(found, family, new_name), *_by_bases(found, family, new_name, snapshot))
        if detail := next(iter(reasons), "") or _uncalled(found, family, survey):
            yield dangling(family.name, detail, found.path, found.scope.line)


def _surely_overrides_outside(found: Definition, family: Family, snapshot: Snapshot) -> bool:
    hierarchy = family.names.resolver.hierarchy
    if found.parent and found.parent.kind == "impl":
        return any(base.value and base.value.kind == "external" for base in hierarchy.bases(found.parent))
    owner = hierarchy.owner_of(found)
    if owner is None or found.names_a_type or not _is_marked(found, family, snapshot):
        return False
    is_of_a_record = owner.kind == "record" and not _outside_bases(owner, family)
    is_ours = any(kin is not owner and kin in family.owners for kin in hierarchy.ancestors(owner))
    return not is_ours and (found.name in family.naming.universal.split() or not is_of_a_record)


def _is_marked(found: Definition, family: Family, snapshot: Snapshot) -> bool:
    """Return True if a mark of an override stands before the name, or among the decorators above it."""
    lines = snapshot.load(found.path).lines[: found.scope.line]
    header = [lines.pop().partition(found.name)[0]] if lines else []
    while lines and lines[-1].lstrip().startswith("@") and not lines[-1].rstrip().endswith(("{", "}", ";")):
        header.append(lines.pop())
    return re.search(family.naming.override_mark, "\n".join(header)) is not None


def _conventions(found: Definition, family: Family, new_name: str) -> Iterator[str]:
    naming, name, function = family.naming, code_span(family.name), found.parent
    is_run_by_tests = function and (function.scope.signature == FIXTURE or function.name.startswith("test"))
    if is_run_by_tests and is_a_parameter(found) and naming.has_keyword_arguments and found.scoping.dynamic:
        yield "A test runner chooses what to pass by the parameter's name."
    if family.is_local:
        return
    old, new = (re.match(naming.sought, word) for word in (family.name, new_name))
    if old and old[0] != (new and new[0]):
        yield f"The runtime or a test runner may find it by the name {name}."
    is_a_method = family.owners and found.is_callable
    if is_a_method and (re.match(naming.implemented, family.name) or family.name in naming.universal.split()):
        yield f"The language or its library may call a method named {name} without the project naming it."
    if naming.capital_exports and family.owners and family.name[0].isupper() and not new_name[0].isupper():
        yield "Without its capital it is hidden from encoders, templates and the interfaces of other packages."


def _by_bases(found: Definition, family: Family, new_name: str, snapshot: Snapshot) -> Iterator[str]:
    owner, scoping = family.names.resolver.hierarchy.owner_of(found), found.scoping
    can_override = found.is_callable or scoping.dynamic or found.is_overridable_property
    is_private = found.scope.private or found.name.startswith(("#", "__"))
    if owner not in family.owners or owner is None or not can_override or is_private or found.names_a_type:
        return
    # In Go, only a struct's exported method can hide one of a type that it embeds from another package.
    hides_nothing = scoping.structural_types and (owner.kind == "interface" or not found.name[0].isupper())
    if family.naming.marks_all_overrides or hides_nothing:
        return
    language = language_in(found.path)
    assert language is not None
    builtins = language.builtins()
    well_known = {*builtins.library.split(), *(_OF_ERRORS if scoping.erases_interfaces else ())}
    # Where the mark is customary, a file that has it is trusted to have it on each override.
    is_trusted = scoping.imports_members and re.search(
        family.naming.override_mark, snapshot.load(found.path).text
    )
    # A mixin overrides the members of whatever it is mixed with.
    heirs = family.names.heirs(owner) if scoping.dynamic else []
    for base in (base for kin in (owner, *heirs) for base in _outside_bases(kin, family)):
        is_known = base.written in builtins.everywhere.split() and scoping.dynamic
        if family.name in well_known or not (is_known or is_trusted):
            yield f"It may override a member of {code_span(base.written)}, which is outside the project."
        elif new_name in well_known:
            yield f"As {code_span(new_name)} it may override a member of {code_span(base.written)}."


def _outside_bases(owner: Definition, family: Family) -> list[Base]:
    hierarchy = family.names.resolver.hierarchy
    return [
        base
        for kin in sorted(hierarchy.ancestors(owner), key=lambda kin: (kin.path, kin.scope.at))
        for base in hierarchy.bases(kin)
        if not base.definition and base.written.rpartition(".")[2] not in (*_BARE_BASES, "object", "Object")
    ]


def _uncalled(found: Definition, family: Family, survey: Survey) -> str:
    """Where a type implements an interface without saying so, a method that nothing calls may be for a library."""
    is_exported_method = found.scoping.structural_types and found.scope.owner and found.name[0].isupper()
    if not is_exported_method or len(survey.certain) > len(family.declarations):
        return ""
    imports = family.names.resolver.modules.graph.imports.get(found.path, ())
    if any(statement.reach is Reach.EXTERNAL for statement in imports):
        return "Nothing in the project calls it, so it may implement an interface of a package that its file imports."
    return ""
