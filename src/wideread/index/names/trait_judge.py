"""Judging mentions where types have no parents, but implement traits."""

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.hierarchy import Base
from wideread.index.names.judge import Judge, Verdict
from wideread.index.names.resolver import Resolver
from wideread.languages.mentions import Mention
from wideread.languages.scopes import CALLEE, MACRO, PATH, TYPE, UNKNOWN, WHATEVER


def judge_of(resolver: Resolver, declarations: tuple[Definition, ...]) -> Judge:
    return (TraitJudge if declarations[0].scoping.module_tree else Judge)(resolver, declarations)


class TraitJudge(Judge):
    """A trait can be implemented for a type from outside the project, or for all types at once."""

    def _unresolved(self, scope: Definition, mention: Mention, *, may_be_a_module: bool = False) -> Verdict:
        target = self.target
        if target.is_local and self._block not in scope.outwards():
            return None
        return "possible" if mention.chain == UNKNOWN or self._suits(mention) else None

    def _suits(self, mention: Mention) -> bool:
        target, steps = self.target, mention.chain.split(".")
        ending = steps.pop() if steps[-1] in (CALLEE, MACRO, PATH, TYPE, WHATEVER) else ""
        if ending == MACRO or target.kind == "macro":
            return ending in (MACRO, WHATEVER) and target.kind == "macro"
        is_a_type = target.names_a_type or target.kind == "module"
        if ending in (PATH, TYPE) and not is_a_type:
            return False
        if mention.arguments is not None and target.is_callable:
            count = target.arguments_in(mention.chain, len(mention.arguments))
            if not target.scope.least <= count <= target.scope.most:
                return False
        is_a_field = target.kind == "field" and self._block.kind != "trait"
        if len(steps) > 1 and steps[-2] != PATH:
            return target.scope.takes_self if ending == CALLEE else is_a_field
        return not is_a_field and (len(steps) > 1 or self._block.kind not in ("impl", "trait"))

    def _may_be_mistaken(self, value: Value) -> bool:
        if value.kind == "missing":
            return False
        if self._is_for_any_type:
            return True
        # A call through a trait from outside the project can reach our implementation of it.
        through = value.name.split(".")[-2:-1]
        return any(_last_name(trait) in through for trait in self._traits_of(self.target))

    def _may_have(self, missing: Value) -> bool:
        """A macro may have derived a trait, or a `Deref` that leads to the symbol's type."""
        is_derivable = bool(self._traits_of(self.target)) and missing.of[0] is not self._owner
        return self._is_for_any_type or missing.of[0].kind == "trait" or not is_derivable

    def _is_related(self, other: Definition) -> bool:
        if other.name != self.target.name or other.scoping is not self.target.scoping:
            return False
        return self._implements(other, self.target) or self._implements(self.target, other)

    def _implements(self, member: Definition, declared: Definition) -> bool:
        trait = declared.parent
        if trait is None or trait.kind != "trait" or "type parameter" in (member.kind, declared.kind):
            return False
        return any(
            base.definition is trait
            if base.value and base.value.kind != "unknown"
            else _last_name(base) == trait.name
            for base in self._traits_of(member)
        )

    def _traits_of(self, member: Definition) -> list[Base]:
        return self._hierarchy.bases(member.parent) if member.parent and member.parent.kind == "impl" else []

    @property
    def _block(self) -> Definition:
        return self.target.parent or self.target

    @property
    def _is_for_any_type(self) -> bool:
        """Whether the symbol can be reached through a type that is not known to have it."""
        is_unplaced = self._owner is None or self._owner.kind == "trait"
        return self._block.kind in ("impl", "trait") and is_unplaced


def _last_name(trait: Base) -> str:
    return trait.written.rpartition(".")[2]
