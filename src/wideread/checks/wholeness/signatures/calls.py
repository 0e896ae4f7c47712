"""The calls that a change leaves with arguments which their parameters cannot take."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from wideread.checks.wholeness.change import ProjectChange
from wideread.checks.wholeness.signatures.binding import fault_in, written
from wideread.checks.wholeness.signatures.callees import Callee, Overload, callee_of
from wideread.checks.wholeness.signatures.changed import Altered
from wideread.checks.wholeness.signatures.side import Side, is_universal, place_of
from wideread.domain.results import Problem
from wideread.index.names.definitions import Definition
from wideread.languages import language_in
from wideread.languages.scopes import OWN_CLASS, SUPER
from wideread.languages.signatures import Invocation, Mark

# These run a constructor without naming its class.
_CONSTRUCTING = frozenset({"__init__", "cls", "new"})


class CallCheck:
    """Checks every call in the written files, and elsewhere those that name something altered."""

    def __init__(self, change: ProjectChange, before: Side, after: Side, altered: Sequence[Altered]) -> None:
        self._change, self._before, self._after = change, before, after
        self._words: dict[str, set[str]] = defaultdict(set)
        """By file, the words through which it may call something altered."""
        self._reshaped: dict[str, list[Altered]] = defaultdict(list)
        for found in altered:
            self._note_callers(found)

    def problems(self) -> Iterator[Problem]:
        wanted = dict.fromkeys([*self._change.written, *self._words])
        paths = [path for path in wanted if path in self._change.after.snapshot.files]
        self._after.headers.read(paths)
        for path in paths:
            facts, is_written = self._after.headers.in_file(path), path in self._change.written
            for call in facts.calls:
                is_affected = is_written or call.word in self._words[path] or call.chain in (SUPER, OWN_CLASS)
                if is_affected and not facts.excuses_line(call.line) and (found := self._problem(path, call)):
                    yield found

    def _note_callers(self, altered: Altered) -> None:
        side = self._before if altered.before else self._after
        if altered.before and altered.after:
            self._reshaped[altered.after[0].name].append(altered)
        for definition in altered.before or altered.after:
            owner = side.hierarchy.owner_of(definition)
            made = owner if definition.kind == "constructor" else definition if definition.is_type else None
            for called in [made, *side.descendants(made)] if made else [definition]:
                self._words[called.path] |= _CONSTRUCTING if made else set()
                for usage in side.usages(called) if called.name else ():
                    self._words[usage.path] |= {usage.word, *(_CONSTRUCTING if made else ())}

    def _problem(self, path: str, call: Invocation) -> Problem | None:
        callee = _callee(self._after, path, call)
        if callee is None:
            return self._by_name_alone(path, call)
        if not callee.overloads or _fitting(call, callee.overloads) or _may_be_universal(path, call, callee):
            return None
        earlier = [_fitting(call, found.overloads) for found in self._earlier(path, call) if found.overloads]
        if not all(earlier):
            return None
        nearest = min(callee.overloads, key=lambda overload: _distance(call, overload))
        places = (path, nearest.definition.path)
        is_enforced = all(self._after.headers.in_file(place).is_enforced for place in places)
        if not earlier and self._may_well_be_right(call, callee, nearest, is_enforced=is_enforced):
            return None
        # A call that used to fit what the index of names finds was surely meant for that. But an override
        # that is gone may leave its calls to a base from outside the project.
        was_meant = bool(earlier) and not any(
            Mark.OVERRIDES in self._before.headers.marks(overload.definition) for overload in earlier[0]
        )
        is_in_doubt = self._has_a_stand_in(call, callee) or (
            not was_meant and self._has_a_rival(path, call, callee)
        )
        is_certain = is_enforced and callee.is_sure and not is_in_doubt
        return _reported(path, call, nearest, len(callee.overloads), is_certain=is_certain)

    def _may_well_be_right(
        self, call: Invocation, callee: Callee, nearest: Overload, *, is_enforced: bool
    ) -> bool:
        """Return True for a new call whose misfit has so common a cause that it is not worth a mention."""
        # Plain JavaScript has no other way to say that a parameter is optional.
        leaves_some_out = not is_enforced and call.arguments.positional <= len(nearest.parameters)
        is_rewritten = Mark.REWRITTEN in self._after.headers.marks(nearest.definition)
        return leaves_some_out or is_rewritten or self._has_a_stand_in(call, callee)

    def _earlier(self, path: str, call: Invocation) -> Iterator[Callee]:
        """Yield what this call reached before the change, if it was there with the same arguments."""
        if origin := self._change.origin_of(path):
            place = self._change.line_before(path, call.line)
            for old in self._before.headers.in_file(origin).calls:
                is_alike = old.line == place[1] if place else old.chain == call.chain
                if is_alike and (old.word, old.arguments) == (call.word, call.arguments):
                    yield from filter(None, [_callee(self._before, origin, old)])

    def _others_that_fit(self, call: Invocation, callee: Callee) -> list[Definition]:
        ours = {overload.definition for overload in callee.overloads}
        family = callee.overloads[0].definition.scoping.family
        return [
            found
            for found in self._after.namesakes(call.word)
            if found.is_callable and found.scoping.family == family and found not in ours
            if self._may_take(found, call)
        ]

    def _has_a_stand_in(self, call: Invocation, callee: Callee) -> bool:
        """A compiler turns to the extensions, and in Kotlin to the top-level functions, when no member fits."""
        has_any = callee.overloads[0].definition.scoping.overloads
        others = self._others_that_fit(call, callee) if has_any else []
        return any(found.scope.receiver or (found.parent and found.parent.kind == "file") for found in others)

    def _has_a_rival(self, path: str, call: Invocation, callee: Callee) -> bool:
        """Return True if the call may reach something else than the index of names says."""
        side, first, through = self._after, callee.overloads[0].definition, callee.through
        scoping, others = first.scoping, self._others_that_fit(call, callee)
        if scoping.implicit_receivers and (others or self._is_imported_twice(path, call)):
            return True
        if first.kind == "constructor" or first.is_type:
            return bool(through and call.word == "cls" and side.descendants(through))
        if (scoping.implicit_receivers or scoping.has_usings or scoping.module_tree) and _is_well_known(
            call.word, path
        ):
            return True  # It may be an extension, or a trait's method, from the standard library.
        if through is None:
            return False
        is_open = Mark.REWRITTEN in side.headers.marks(through) or side.has_unknown_bases(
            through, with_interfaces=True
        )
        owners = filter(None, map(side.hierarchy.owner_of, others))
        return (scoping.overloads and is_open) or any(
            through in side.hierarchy.ancestors(owner) for owner in owners
        )

    def _is_imported_twice(self, path: str, call: Invocation) -> bool:
        """In Kotlin, a function from a library can be an overload of one of ours."""
        file = self._after.resolver.files[path]
        packages = {found.in_file[0].scope.package for found in self._after.namesakes(call.word)}
        imported = (name.rpartition(".") for name, _ in file.scope.bases)
        return any(
            name == call.word and not any(package.startswith(ours) for ours in packages if ours)
            for package, _, name in imported
        )

    def _may_take(self, function: Definition, call: Invocation) -> bool:
        parameters = self._after.parameters(function)
        return parameters is None or fault_in(call.arguments, parameters) is None

    def _by_name_alone(self, path: str, call: Invocation) -> Problem | None:
        """Judge a call whose receiver is not known, if it fitted an altered method and now fits none of its name."""
        if call.word not in self._words.get(path, ()) or _is_well_known(call.word, path):
            return None
        for altered in self._reshaped.get(call.word, ()):
            old, new = _overloads(self._before, altered.before), _overloads(self._after, altered.after)
            if new and _fitting(call, old) and not _fitting(call, new):
                namesakes = (found for found in self._after.namesakes(call.word) if found.is_callable)
                if not any(self._may_take(found, call) for found in namesakes):
                    return _reported(path, call, new[0], len(new), is_certain=False)
        return None


def _callee(side: Side, path: str, call: Invocation) -> Callee | None:
    file = side.names.resolved_file(path)
    return callee_of(side, file.scope_at(call.at), call) if file else None


def _overloads(side: Side, functions: Sequence[Definition]) -> list[Overload]:
    return [Overload(found, taken) for found in functions if (taken := side.parameters(found)) is not None]


def _fitting(call: Invocation, overloads: Sequence[Overload]) -> list[Overload]:
    return [overload for overload in overloads if fault_in(call.arguments, overload.parameters) is None]


def _distance(call: Invocation, overload: Overload) -> int:
    return abs(len(overload.parameters) - call.arguments.positional - len(call.arguments.names))


def _may_be_universal(path: str, call: Invocation, callee: Callee) -> bool:
    """Where methods are overloaded, a type's own `equals` does not hide the one that all types have."""
    return callee.overloads[0].definition.scoping.overloads and is_universal(call.word, path)


def _is_well_known(name: str, path: str) -> bool:
    language = language_in(path)
    return is_universal(name, path) or bool(language and name in language.builtins().library.split())


def _reported(path: str, call: Invocation, nearest: Overload, overloads: int, *, is_certain: bool) -> Problem:
    definition = nearest.definition
    is_a_constructor = definition.kind == "constructor" and definition.parent
    name = definition.parent.name if definition.parent and is_a_constructor else definition.name or call.word
    fault = fault_in(call.arguments, nearest.parameters)
    detail = f"{written(name, nearest.parameters)} at {place_of(definition)} {fault}"
    return Problem(
        kind="signature",
        text=call.word,
        detail=detail + (", and no other overload fits." if overloads > 1 else "."),
        path=path,
        line=call.line,
        certainty="certain" if is_certain else "possible",
    )
