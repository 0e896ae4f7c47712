"""Calls that take a function: promises, the methods of arrays, and input and output."""

import re

from wideread.features.security.flow.containers import element_of, exact_items, item_of
from wideread.features.security.flow.guards import negated, of_every_element
from wideread.features.security.flow.ir import Function
from wideread.features.security.flow.machine import Machine
from wideread.features.security.flow.models import Call
from wideread.features.security.flow.models_javascript.registry import model
from wideread.features.security.flow.state import with_proofs
from wideread.features.security.flow.values import CLEAN, Arguments, Closure, Scope, Value, any_of, either

_MAX_UNROLLED = 12
_TRANSFORMS = re.compile(
    r"^(?:lodash|underscore|async|_\.|Array|set[TI])|(?i:parse|decode|format|render)[^.]{0,40}$"
)
_LOOKS_UP = re.compile(
    r"\.(?:get|find|fetch|load|list|search|lookup|create|add|read)(?:[A-Z]\w{0,60})?$"
    r"|(?i:service|repo(?:sitory)?|model|store|client|dao|api|db|manager)s?\."
)


def _maybe_call(machine: Machine, callback: Value, *values: Value) -> Value:
    """The code after it goes on, even if the callback always throws."""
    results: list[Value] = []

    def run() -> Value:
        results.append(machine.call(callback, Arguments(list(values), {})))
        return CLEAN

    machine.choose([run, lambda: CLEAN])
    return any_of(results)


@model
def _fetched(call: Call) -> Value:
    """What comes from a database or another service is not the input that was used to ask for it."""
    for callback in call.arguments.positional:
        if any(isinstance(each, Closure) for each in callback.code):
            _maybe_call(call.machine, callback)
    return call.receiver.data


@model
def _unlisted(call: Call) -> Value | None:
    """A call that takes a callback, or a method that takes options or is named for a look-up, does input and output."""
    values, is_method = call.arguments.positional, call.name.startswith(("?.", "<"))
    if call.receiver.taints or call.receiver.refs or _TRANSFORMS.search(call.name):
        return None
    has_callback = any(isinstance(each, Closure) for value in values[1:] for each in value.code)
    has_options = any(thing.kind == "dict" for value in values for thing in call.machine.things(value))
    return (
        _fetched(call) if has_callback or (is_method and has_options) or _LOOKS_UP.search(call.name) else None
    )


@model
def _get(call: Call) -> Value | None:
    """A key does not taint what it finds."""
    if len(call.arguments.positional) == 1 and not call(0).code:
        return item_of(call.machine, call.receiver, call(0))
    return _fetched(call)


@model
def _then(call: Call) -> Value:
    result = _maybe_call(call.machine, call(0), call.receiver)
    return either(result, _maybe_call(call.machine, call(1))) if call(1).code else result


@model
def _catch(call: Call) -> Value:
    return either(call.receiver, _maybe_call(call.machine, call(0)))


@model
def _promise(call: Call) -> Value:
    """A promise stands for its value, which `resolve` puts in a variable of its own."""
    machine, line, value = call.machine, call.machine.frame.line, ["name", "value"]
    scope = Scope(machine.frame.scope.path, machine.frame.scope, names={"value": None})
    resolve: Function = {
        "name": "resolve",
        "line": line,
        "parameters": [{"target": ["name", "given"]}],
        "body": [["outer", line, ["value"]], ["assign", line, value, ["name", "given"]]],
        "words": "",
    }
    machine.state.cells[scope, "value"] = CLEAN
    _maybe_call(machine, call(0), Value(code=(Closure(resolve, scope),)))
    return machine.state.variable(scope, "value") or CLEAN


@model
def _request_event(call: Call) -> Value:
    given = [call.machine.untrusted("the request's body")] if call(0).const == "data" else []
    _maybe_call(call.machine, call(1), *given)
    return call.receiver


@model
def _each(call: Call) -> Value | None:
    """The methods of an array that take a function."""
    machine, method = call.machine, call.name.rpartition(".")[2]
    if not call(0).code and (method == "find" or not call(0).name or call(1).code):
        return None
    exact = exact_items(machine, call.receiver)
    items = exact if exact and len(exact) <= _MAX_UNROLLED else [element_of(machine, call.receiver)]
    results = [_maybe_call(machine, call(0), item, CLEAN) for item in items]
    if method == "map" and items is exact:
        return machine.sequence(results)
    if method in ("map", "flatMap"):
        return machine.sequence([], any_of(results))
    tests = [negated(negated(result)) for result in results]
    if method == "every":
        return negated(_some([negated(test) for test in tests]))
    if method == "some":
        return _some(tests)
    kept = any_of(with_proofs(item, test.if_true) for item, test in zip(items, tests, strict=True))
    if method == "find":
        return either(kept, CLEAN)._replace(if_true=_some(tests).if_true)
    return machine.sequence([], kept) if method == "filter" else CLEAN


def _some(tests: list[Value]) -> Value:
    if_false = of_every_element(frozenset(proof for test in tests for proof in test.if_false))
    return Value(if_true=any_of(tests).if_true, if_false=if_false)


@model
def _reduce(call: Call) -> Value | None:
    item = element_of(call.machine, call.receiver)
    return either(call(1), _maybe_call(call.machine, call(0), call(1), item)) if call(0).code else None
