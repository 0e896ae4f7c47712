"""The definitions that must keep one name between them: a symbol, its overrides, and what stands for it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from wideread.index.names.definitions import Definition, Value
from wideread.index.names.judge import Judge, Verdict, meaning_of
from wideread.index.names.symbols import Defined, Names
from wideread.index.names.trait_judge import judge_of
from wideread.languages import language_in
from wideread.languages.mentions import Mention
from wideread.languages.naming import Naming
from wideread.languages.scopes import EXPORT, OPTIONAL, WRITTEN


def naming_of(path: str) -> Naming:
    language = language_in(path)
    assert language is not None
    assert language.naming is not None
    return language.naming()


def is_a_parameter(found: Definition) -> bool:
    return bool(
        found.bindings and found.is_local and found.parent and found.scope.at < found.parent.scope.body
    )


def definitions_named(name: str, names: Names, paths: list[str] | None = None) -> list[Definition]:
    """Return each one apart, even where one word declares several."""
    occurrences = names.occurrences(name, paths)
    in_code = (path for path, found in occurrences.items() if any(place.mentions for place in found))
    return [
        found
        for file in filter(None, map(names.resolved_file, in_code))
        for scope in file.in_file
        for found in ([scope] if scope.name == name else []) + scope.variables(name)
    ]


class Family:
    """The symbols that one rename changes. The first is the one that was asked for."""

    def __init__(self, symbols: Iterable[Defined], names: Names) -> None:
        self.names, self.symbols = names, list(symbols)
        self.first = self.symbols[0].declarations[0]
        self.name, self.naming = self.first.name, naming_of(self.first.path)
        self.judges: list[Judge] = []
        # The list grows while it is walked, as each relative may have relatives of its own.
        for symbol in self.symbols:
            self.judges.append(judge_of(names.resolver, symbol.declarations))
            relatives = dict.fromkeys(map(names.defined, self._relatives(self.judges[-1])))
            self.symbols += [relative for relative in relatives if relative not in self.symbols]
        self.declarations = dict.fromkeys(found for symbol in self.symbols for found in symbol.declarations)

    @cached_property
    def owners(self) -> list[Definition]:
        """The types and objects that have it as a member."""
        owners = map(self.names.resolver.hierarchy.owner_of, self.declarations)
        return [owner for owner in dict.fromkeys(owners) if owner and not self._is_no_member(owner)]

    @property
    def is_local(self) -> bool:
        return all(found.is_local or found.kind == "type parameter" for found in self.declarations)

    @property
    def has_a_variable(self) -> bool:
        return any(found.kind == "variable" for found in self.declarations)

    def verdict(self, scope: Definition, mention: Mention, at: int) -> Verdict:
        """A mention that may mean any of several members is certain, as all of them get the new name."""
        value = meaning_of(self.names.resolver, scope, self.name, mention, at)
        if value and value.is_sure and value.means and set(value.means) <= self.declarations.keys():
            return "certain"
        verdicts = {judge.verdict(scope, self.name, mention, at) for judge in self.judges}
        return "certain" if "certain" in verdicts else "possible" if "possible" in verdicts else None

    def look_alikes(self) -> Iterator[Definition]:
        """Yield the namesakes whose owners may stand in for one of ours, as their shape is all that counts."""
        owner_of, scoping = self.names.resolver.hierarchy.owner_of, self.first.scoping
        for other in self._namesakes if scoping.erases_interfaces or scoping.structural_types else ():
            theirs = owner_of(other)
            if theirs and other not in self.declarations and other.kind != "type parameter":
                pairs = ((a, b) for ours in self.owners for a, b in ((ours, theirs), (theirs, ours)))
                if any(self._has_the_shape(*pair) for pair in pairs):
                    yield other

    def _is_no_member(self, owner: Definition) -> bool:
        """A type parameter lies in its type, and the object of `module.exports` stands for the module."""
        return self.first.kind == "type parameter" or (
            _is_the_export(owner) and self.first.parent is not owner
        )

    @cached_property
    def _namesakes(self) -> list[Definition]:
        paths = [self.first.path] if self.first.is_local and not is_a_parameter(self.first) else None
        named = definitions_named(self.name, self.names, paths)
        return [found for found in named if found.scoping.family == self.first.scoping.family]

    def _relatives(self, judge: Judge) -> Iterator[Definition]:
        mine = judge.target
        for other in self._namesakes:
            if (
                judge.overrides(other)
                or self._meet_in_an_heir(judge, other)
                or _is_declared_at_once(mine, other)
                or _are_merged(mine, other)
                or self._narrows(other, mine)
                or self._is_in_its_stub(mine, other)
                or self._is_the_same_keyword(mine, other)
                or self._passes_on(other, mine)
            ):
                yield other

    def _meet_in_an_heir(self, judge: Judge, other: Definition) -> bool:
        """A type can inherit a method from one base, and with it implement or hide that of another."""
        mine, owner_of = judge.target, self.names.resolver.hierarchy.owner_of
        ours, theirs = owner_of(mine), owner_of(other)
        if not (mine.is_callable and other.is_callable and ours and theirs) or ours is theirs:
            return False
        if mine.scoping.module_tree or "constructor" in (mine.kind, other.kind):
            return False
        if ours.kind == "interface" and mine.scoping.structural_types:
            judge, ours, other = judge_of(self.names.resolver, (other,)), theirs, mine
        return any(judge.meets_in(heir, other) for heir in self.names.heirs(ours))

    def _narrows(self, other: Definition, mine: Definition) -> bool:
        """Return True for a variable that no word declares, as Go makes one for each case of a type switch."""
        is_inside = other.parent is mine.parent and mine.scope.start <= other.scope.at < mine.scope.end
        if not (is_inside and mine.is_in_a_block and other.is_in_a_block):
            return False
        return all(
            found.at != other.scope.at for found in self.names.search(self.name, [mine.path])[mine.path]
        )

    def _is_in_its_stub(self, mine: Definition, other: Definition) -> bool:
        ending = self.naming.stub_ending
        stubs = {f"{found.path.rpartition('.')[0]}{ending}" for found in (mine, other)}
        is_paired = ending and mine.path != other.path and not stubs.isdisjoint((mine.path, other.path))
        return bool(is_paired) and mine.qualified_name == other.qualified_name

    def _is_the_same_keyword(self, mine: Definition, other: Definition) -> bool:
        """A keyword argument must reach whichever override or overload is called."""
        if not (self.naming.has_keyword_arguments and is_a_parameter(mine) and is_a_parameter(other)):
            return False
        assert mine.parent is not None
        assert other.parent is not None
        if mine.parent.name != other.parent.name or not mine.parent.name:
            return False
        function = self.names.declarations_of(mine.parent)
        is_inherited = mine.parent.kind != "constructor"
        return other.parent in function or (
            is_inherited and judge_of(self.names.resolver, function).overrides(other.parent)
        )

    def _passes_on(self, key: Definition, mine: Definition) -> bool:
        """Return True for the key in `module.exports = { run }`, by which other files know `run`."""
        is_exported = key.parent and key.path == mine.path and _is_the_export(key.parent)
        is_top_level = mine.parent and mine.parent.kind == "file"
        return bool(is_exported and is_top_level and [made.chain for made in key.bindings] == [self.name])

    def _has_the_shape(self, value: Definition, shape: Definition) -> bool:
        if shape.scoping.structural_types:
            # Go converts one struct to another if they have the same fields.
            is_a_field = self.first.kind == "field" and value.kind == shape.kind
            return is_a_field and _fields_of(value) == _fields_of(shape)
        if not shape.is_only_a_type:
            return False
        asked, had = map(self.judges[0].member_names, (shape, value))
        needed = {name for name in asked if name.isidentifier() and OPTIONAL + name not in asked}
        return needed <= had or None in self.names.resolver.hierarchy.order(value)

    def exported_by(self, file: Definition) -> bool:
        value = self.names.resolver.lookup.member(Value("definition", (file,)), self.name)
        return bool(value and value.means and value.means[0] in self.declarations)


def _is_declared_at_once(mine: Definition, other: Definition) -> bool:
    """One word can declare a parameter and a field, or a field and its accessor. An object's shorthand does not."""
    is_a_key = any(found.parent and found.parent.kind == "object" for found in (mine, other))
    return (mine.path, mine.scope.at) == (other.path, other.scope.at) and not is_a_key


def _are_merged(mine: Definition, other: Definition) -> bool:
    """TypeScript lets a type and a value share a name, and then one import or export is for both."""
    is_top_level = mine.parent and mine.parent.kind == "file" and mine.parent is other.parent
    return bool(
        mine.scoping.erases_interfaces and is_top_level and mine.is_only_a_type != other.is_only_a_type
    )


def _fields_of(owner: Definition) -> list[tuple[str, str]]:
    return [(name, bindings[0][0]) for name, bindings in owner.scope.names.items()]


def _is_the_export(owner: Definition) -> bool:
    whole = owner.in_file[0].variable_at(EXPORT + "default", None)
    is_whole = whole and whole.bindings[-1].chain == f"{WRITTEN}{owner.scope.start}"
    return bool(is_whole) and owner.kind == "object"
