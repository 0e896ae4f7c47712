"""Calls that reshape or check data: objects, text, URLs and schemas."""

import re
from string import ascii_letters, digits

from wideread.features.security.flow.containers import (
    call_method,
    element_of,
    item_of,
    sliced,
    update,
    with_entries,
    without,
)
from wideread.features.security.flow.machine import Machine
from wideread.features.security.flow.models import MODELS, Call
from wideread.features.security.flow.models_javascript.registry import model
from wideread.features.security.flow.objects import attribute
from wideread.features.security.flow.regexes import labels_of_alphabet
from wideread.features.security.flow.state import Thing
from wideread.features.security.flow.texts import percent_formatted
from wideread.features.security.flow.values import CLEAN, DECODED, NOTHING, Arguments, Regex, Value, either

_OWN_URL = re.compile(r"<\w+>(?:\.req(?:uest)?)?\.(?:url|originalUrl|resolvedUrl)|<url>")
_HARMLESS_SCHEMA = re.compile(
    r"\.(?:number|boolean|bigint|date|datetime|enum|nativeEnum|literal|uuid|guid|cuid|alphanum|valid|oneOf|ip)\("
)
_ONE_SLASH = (r"^\/(?!\/", r"^\/(?![\/", r"^\/(?![/", r"^\/[^\/", r"^\/[^/")
_ENCODINGS = ("base64", "base64url", "hex")
_BASE64 = frozenset(ascii_letters + digits + "+/=")
_VALIDATES = frozenset("parse parseAsync validateAsync validateSync".split())
_REPORTS = frozenset("safeParse safeParseAsync validate".split())


@model
def _same(call: Call) -> Value:
    return call(0)


@model
def _number(call: Call) -> Value:
    return call(0) if call(0).known else CLEAN


@model
def _slice(call: Call) -> Value | None:
    """Of a list, or of a string that was built."""
    bounds = [call.arguments.get(position) or NOTHING for position in range(2)]
    is_backward = any(isinstance(each.const, int) and each.const < 0 for each in bounds)
    if not (call.receiver.shape or call.receiver.refs) or (is_backward and call.name.endswith("substring")):
        return None
    return sliced(call.machine, call.receiver, bounds)


@model
def _at(call: Call) -> Value:
    return item_of(call.machine, call.receiver, call(0))


@model
def _delete(call: Call) -> Value:
    if call(1).known:
        update(call.machine, call(0), lambda thing: thing if thing.is_sequence else without(thing, call(1)))
    return CLEAN


@model
def _path(call: Call) -> Value:
    """`lodash.get`."""
    value = call(0)
    for name in (call(1).string or "").split("."):
        value = attribute(call.machine, value, name)
    return either(value, call(2))


@model
def _assume(call: Call) -> Value:
    call.machine.assume(call(0), True)
    return CLEAN


@model
def _is_object(call: Call) -> Value:
    return Value(if_false=call(0).proving(["text"]))


@model
def _is_not_number(call: Call) -> Value:
    return Value(if_false=call(0).proving("*"))


@model
def _header(call: Call) -> Value:
    headers = call.machine.named("<request>.headers", CLEAN)
    return attribute(call.machine, headers, (call(0).string or "").lower())


@model
def _view(call: Call) -> Value:
    """`Object.keys`, `Object.values` and `Object.entries`."""
    machine, method = call.machine, call.name.rpartition(".")[2]
    held = call_method(machine, call(0), method, Arguments([], {})) if call(0).refs else None
    if held and not call(0).taints:
        return held
    data = element_of(machine, machine.whole(call(0)))
    key = data.labelled(["text"])
    return machine.sequence([], {"keys": key, "values": data}.get(method) or machine.sequence([key, data]))


@model
def _assign(call: Call) -> Value | None:
    def merged(thing: Thing) -> Thing:
        for source in call.arguments.positional[1:]:
            thing = with_entries(call.machine, thing, source)
        return thing

    update(call.machine, call(0), merged)
    return call(0) if call(0).refs else None


@model
def _replace_once(call: Call) -> Value | None:
    pattern = call(0).const.pattern if isinstance(call(0).const, Regex) else ""
    if pattern.startswith((r"^(\.\.", r"^(?:\.\.")) and pattern.endswith("+"):
        # A normalised path has dots only at its start.
        return call.receiver.data.labelled(["starts-no:.."])
    # `....//` outlives the removal of `../`.
    return call.receiver.data if pattern.startswith((r"\.\.\/", r"\.\.[")) else MODELS["replace_first"](call)


@model
def _rejoin(call: Call) -> Value | None:
    """`text.split(a).join(b)` replaces every `a`."""
    cuts = {taint.origin[-1] for taint in call.receiver.taints}
    if len(cuts) == 1 and (cut := re.fullmatch(r"split\((.)\)", cuts.pop())):
        return MODELS["replace"](call._replace(arguments=Arguments([Value(cut[1]), call(0)], {})))
    return MODELS["join"](call) if call.receiver.refs else call.receiver.data.labelled(["text"])


@model
def _test(call: Call) -> Value | None:
    result, regex = MODELS["match"](call), call.receiver.const
    if result and isinstance(regex, Regex) and regex.pattern.startswith(_ONE_SLASH):
        return result._replace(if_true=result.if_true | call(0).proving(["host"]))
    return result


@model
def _to_string(call: Call) -> Value:
    data = call.machine.whole(call.receiver)
    if call(0).const in _ENCODINGS:
        return call.machine.part(data, "encoded").labelled(["text", *labels_of_alphabet(_BASE64)])
    return call.receiver if call.receiver.string else data.labelled(["text"])


@model
def _buffer(call: Call) -> Value:
    data = call.machine.whole(call(0))
    if call(1).const not in _ENCODINGS:
        return data
    labels = {label for taint in data.taints for label in taint.labels}
    return call.machine.part(data.unlabelled(labels - {"*"}), DECODED)


@model
def _printf(call: Call) -> Value | None:
    values = call.machine.sequence(call.arguments.positional[1:])
    return percent_formatted(call.machine, call(0).const, values) if "%" in (call(0).string or "") else None


@model
def _url(call: Call) -> Value:
    """A check on its host is a check on the text that it was made from. A base only completes that text."""
    if _OWN_URL.fullmatch(call(0).name) or (call(0).shape.endswith("\0") and _is_own_path(call(0))):
        return Value(name="<url>")
    return call(0).data.labelled(["text"])


def _is_own_path(value: Value) -> bool:
    return any(_OWN_URL.fullmatch(taint.origin[-1]) for taint in value.taints)


@model
def _search_parameters(call: Call) -> Value:
    """From an object it makes an encoded query, and from a query it gives the decoded values."""
    if call(0).refs or not call.arguments.positional:
        return CLEAN
    return call.machine.part(call(0), "decoded").unlabelled(["host"]).labelled(["text"])


@model
def _schema(call: Call) -> Value | None:
    """Of zod, Joi or yup. A schema is known by its name, and one for an object holds those of its fields."""
    machine, method = call.machine, call.name.rpartition(".")[2]
    if method in _VALIDATES or (method == "validate" and call.name.startswith("yup")):
        return _validated(machine, call.receiver, call(0))
    if method in _REPORTS:
        valid = _validated(machine, call.receiver, call(0))
        return machine.new(Thing("dict", {"data": valid, "value": valid}))
    if method in ("object", "keys", "shape", "extend"):
        things = machine.things(call.receiver) + machine.things(call(0))
        fields = {key: field for thing in things for key, field in thing.items.items()}
        return machine.new(
            Thing("store", fields), "zod.object()" if call.name[0] == "z" else f"{call.name}()"
        )
    return Value(refs=call.receiver.refs, name=f"{call(0).name if method == 'array' else ''}{call.name}()")


def _validated(machine: Machine, schema: Value, data: Value) -> Value:
    machine.spend()
    if schema.refs:
        fields = machine.things(schema)[0].items.items()
        items = {key: _validated(machine, field, attribute(machine, data, str(key))) for key, field in fields}
        return machine.new(Thing("dict", items))
    if _HARMLESS_SCHEMA.search(schema.name):
        return CLEAN
    return machine.whole(data).labelled(["text"] if ".string(" in schema.name else [])
