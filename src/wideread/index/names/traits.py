"""The members of a type that has `impl` blocks: its own first, then its traits', then those of what it points to."""

from wideread.index.names.definitions import Definition, Value, defined
from wideread.index.names.hierarchy import Hierarchy
from wideread.index.names.members import Members, Wanted
from wideread.languages.scopes import ALIAS_KINDS, ALIASED

_MOST_POINTERS = 8


class Traits:
    """Finds the fields, variants, methods, constants and associated types of a type."""

    def __init__(self, hierarchy: Hierarchy, members: Members) -> None:
        self._hierarchy, self._members = hierarchy, members

    def member(self, value: Value, name: str, wanted: Wanted) -> Value | None:
        owner = value.of[0]
        if owner.kind in ALIAS_KINDS:
            aliased = self._members.held(owner, ALIASED)
            is_ours = aliased and aliased.kind == "instance" and aliased.of[0].kind not in ALIAS_KINDS
            return (
                self.member(aliased._replace(kind="definition"), name, wanted)
                if aliased and is_ours
                else None
            )
        if owner.is_callable:
            return None
        # A struct that has no fields, and such a variant, are values of their own type.
        is_a_field = value.kind == "instance" and wanted is not Wanted.CALLEE
        for _ in range(_MOST_POINTERS):
            if is_a_field and (field := owner.variable_at(name, None)):
                return self._members.variable(field, owner)
            owner = owner.parent if owner.kind == "variant" and owner.parent else owner
            if not is_a_field and (found := self._associated(owner, name, wanted)):
                return found
            if value.kind != "instance" or (pointer := self._deref(owner)) is None:
                return Value("missing", (owner,))
            target = self._members.held(pointer, ALIASED)
            if target is None or target.kind != "instance":
                return None
            owner = target.of[0]
        return None

    def _associated(self, owner: Definition, name: str, wanted: Wanted) -> Value | None:
        blocks = self._hierarchy.additions(owner)
        inherent = [owner, *(block for block in blocks if not block.scope.bases)]
        traits = [trait for trait in self._hierarchy.order(owner)[1:] if trait]
        for holders in (inherent, [block for block in blocks if block.scope.bases], traits):
            children = [child for holder in holders for child in holder.children.get(name, ())]
            if found := named([child for child in children if child.kind != "type parameter"], wanted):
                return defined(found, owner)
            constants = (holder.variable_at(name, None) for holder in holders if holder.kind != "struct")
            if means := tuple(filter(None, constants)):
                return self._members.variable(means[0], owner)._replace(means=means)
        return None

    def _deref(self, owner: Definition) -> Definition | None:
        """Return the `Target` of a type's `impl Deref`."""
        blocks = (
            block
            for block in self._hierarchy.additions(owner)
            if any(written.endswith("Deref") for written, _ in block.scope.bases)
        )
        return next((target for block in blocks for target in block.children.get("Target", ())), None)


def named(definitions: list[Definition], wanted: Wanted) -> list[Definition]:
    """Return those that can be what is wanted, as a type, a value and a macro can have one name."""
    if wanted is Wanted.WHATEVER:
        return definitions
    if wanted is Wanted.MACRO:
        return [found for found in definitions if found.kind == "macro"]
    if wanted is Wanted.TYPE:
        return [found for found in definitions if found.names_a_type or found.kind in ("module", "variant")]
    values = [found for found in definitions if found.kind not in ("module", "macro")]
    return [found for found in values if found.is_callable] or values
