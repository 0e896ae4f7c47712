"""Functions that are called as members of a type that does not declare them, as in C# and Kotlin."""

from collections.abc import Iterator

from wideread.index.names.definitions import UNKNOWN_VALUE, Definition, Value
from wideread.index.names.hierarchy import Hierarchy, Meaning
from wideread.index.names.members import Members, Wanted
from wideread.index.names.modules import Modules
from wideread.index.names.usings import Usings
from wideread.languages.scopes import RETURNED, UNKNOWN


class Extensions:
    """Knows which of the files that have been read declare each name, and which of those a scope can see."""

    def __init__(
        self, modules: Modules, usings: Usings, hierarchy: Hierarchy, members: Members, meaning: Meaning
    ) -> None:
        self._modules, self._usings, self._hierarchy = modules, usings, hierarchy
        self._members, self._meaning = members, meaning
        self._holders: dict[str, list[Definition]] = {}
        self._files_seen = 0

    def holders_of(self, name: str) -> list[Definition]:
        """Return the scopes that declare a name, in the languages that have overloads."""
        if self._files_seen < len(files := self._modules.files):
            for file in list(files.values())[self._files_seen :]:
                for scope in file.in_file if file.scoping.overloads else ():
                    for declared in {*scope.children, *(() if scope.is_callable else scope.scope.names)}:
                        self._holders.setdefault(declared, []).append(scope)
            self._files_seen = len(files)
        return self._holders.get(name, [])

    def visible(self, asker: Definition, name: str) -> list[Definition]:
        imports = self._modules.bound(asker.in_file[0], name)
        renamed = [(entry.steps[-1], entry.statement.target) for entry in imports if entry.steps]
        return [
            found
            for declared in dict.fromkeys([name, *(real for real, _ in renamed)])
            for holder in self.holders_of(declared)
            for found in holder.children.get(declared, ())
            if found.scope.receiver and found.scoping is asker.scoping
            if (declared, found.path) in renamed or (declared == name and self.can_see(asker, found))
        ]

    def can_see(self, asker: Definition, found: Definition) -> bool:
        holder, file = found.parent, asker.in_file[0].scope
        if holder is None or holder in asker.outwards():
            return True
        if asker.scoping.has_usings:
            names = {holder.qualified_name, holder.parent.qualified_name if holder.parent else ""}
            return not found.scope.private and not names.isdisjoint(self._usings.opened(asker))
        if holder.kind != "file":
            return any(
                holder in self._hierarchy.ancestors(around) for around in asker.outwards() if around.is_type
            )
        package = holder.scope.package
        is_imported = any(used in (package, f"{package}.{found.name}") for used, _ in file.bases)
        return not found.scope.private and (package == file.package or is_imported)

    def added_to(
        self, asker: Definition, receiver: Value, name: str, wanted: Wanted, own: Value | None
    ) -> Value | None:
        """Return `own`, which is the receiver's member of that name, with the extensions that may be meant instead."""
        members = own.means if own else ()
        if wanted is Wanted.TYPE or receiver.kind in ("definition", "keywords", "namespace", "super"):
            return own
        if members and wanted is Wanted.VALUE and not members[0].is_callable:
            return own
        fits = dict(self._fitting(asker, receiver, name))
        if not fits:
            return own
        means, is_sure = (*members, *fits), bool(members) or any(fits.values())
        if all(found.kind == "function" for found in means):
            return Value("definition", means, means=means, is_sure=is_sure, as_extension=True)
        held = self._members.held(means[0], RETURNED) if len(means) == 1 else None
        return (held if held and held.is_sure else UNKNOWN_VALUE)._replace(means=means, is_sure=is_sure)

    def _fitting(self, asker: Definition, receiver: Value, name: str) -> Iterator[tuple[Definition, bool]]:
        """Yield each extension that may take the receiver, and whether it is known to."""
        for found in self.visible(asker, name):
            extended = self._meaning(found, found.scope.receiver, None, found.scope.start)
            if extended is None or found.scope.receiver == UNKNOWN:
                yield found, receiver.kind == "instance"
            elif extended.kind != "instance":
                is_the_same = (
                    _short_name(extended) == _short_name(receiver) and receiver.kind == extended.kind
                )
                if is_the_same or receiver.kind != "instance" or self._has_foreign_bases(receiver.of[0]):
                    yield found, is_the_same
            elif receiver.kind == "instance" and extended.of[0] in self._hierarchy.ancestors(receiver.of[0]):
                yield found, True

    def _has_foreign_bases(self, owner: Definition) -> bool:
        bases = (base for kin in self._hierarchy.ancestors(owner) for base in self._hierarchy.bases(kin))
        return any(base.definition is None for base in bases)


def _short_name(value: Value) -> str:
    return value.name.rpartition(".")[2].lower()
