"""More of what `models.py` holds: Python's templates, URLs, copies and ways to cut or filter text."""

import shlex

from wideread.features.security.flow.containers import (
    blurred,
    element_of,
    exact_items,
    item_of,
    update,
    with_entries,
)
from wideread.features.security.flow.folding import folded
from wideread.features.security.flow.models import Call, model
from wideread.features.security.flow.regexes import labels_without
from wideread.features.security.flow.state import Thing, with_proofs
from wideread.features.security.flow.templates import rendered
from wideread.features.security.flow.texts import brace_formatted, concatenated, dollar_formatted
from wideread.features.security.flow.values import CLEAN, CLEAN_HOLE, NOTHING, Arguments, Value, any_of, mixed

_ESCAPE_OPTIONS = ("autoescape", "default_filters")
_URL_QUERY = 3
_CHARACTER_TESTS = ("str.isalnum", "str.isalpha", "str.isdigit", "str.isdecimal", "str.isnumeric")


@model
def _template(call: Call) -> Value:
    """Made directly or by an environment. Jinja and Mako escape only when they are told to."""
    environments = call.machine.things(call.receiver)
    options = (environments[0].items if environments else {}) | call.arguments.keywords
    is_plain = bool(environments) or call.name in ("jinja2.Template", "mako.template.Template")
    escapes = not is_plain or any(options.get(key, NOTHING).truth is not False for key in _ESCAPE_OPTIONS)
    source = CLEAN if call.name.endswith("get_template") else call(0)
    return call.machine.new(Thing("store", {"source": source, "escapes": Value(escapes)}))


@model
def _render(call: Call) -> Value | None:
    templates = [each.items for each in call.machine.things(call.receiver) if "escapes" in each.items]
    pages = [
        rendered(call.machine, each.get("source", CLEAN), bool(each["escapes"].truth), call.arguments)
        for each in templates
    ]
    return mixed(pages)


@model
def _render_text(call: Call) -> Value:
    return rendered(call.machine, call(0), True, call.arguments._replace(positional=[]))


@model
def _format_map(call: Call) -> Value | None:
    if call.receiver.string is None:
        return None
    held = with_entries(call.machine, Thing("dict", {}), call(0))
    return brace_formatted(call.machine, call.receiver.const, Arguments([], held.items, held.rest))


@model
def _dollar_template(call: Call) -> Value | None:
    return call.machine.new(Thing("store", {"template": call(0)})) if call(0).string else None


@model
def _dollar_format(call: Call) -> Value | None:
    machine = call.machine
    template = item_of(machine, call.receiver, Value("template")).string
    if template is None:
        return None
    held = Thing("dict", {}, call.arguments.more)
    for each in call.arguments.positional:
        held = with_entries(machine, held, each)
    variables = machine.new(held._replace(items=held.items | call.arguments.keywords))
    return dollar_formatted(machine, template, variables)


@model
def _write_text(call: Call) -> Value:
    """A buffer is a string that is being built."""

    def longer(thing: Thing) -> Thing:
        text = concatenated(call.machine, [thing.items.get("<text>", Value("")), call(0)])
        return thing._replace(items=thing.items | {"<text>": text})

    update(call.machine, call.receiver, longer)
    return CLEAN


@model
def _locals(call: Call) -> Value | None:
    if call.arguments.positional:
        return None
    scope, state = call.machine.frame.scope, call.machine.state
    return call.machine.new(
        Thing("dict", {name: state.variable(scope, name) or CLEAN for name in scope.names})
    )


@model
def _aggregate(call: Call) -> Value | None:
    """`sum`, `min` and `max`."""
    items = exact_items(call.machine, call(0)) if len(call.arguments.all()) == 1 else None
    if items and all(each.known for each in items):
        function = {"sum": sum, "min": min, "max": max}[call.name]
        return Value(folded(function, [each.const for each in items]))  # type: ignore[arg-type]
    return CLEAN if call.name == "sum" else None


@model
def _strip(call: Call) -> Value:
    text = call.machine.whole(call.receiver)
    if not text.taints and (call.receiver.shape or call.receiver.string):
        return text._replace(shape=call.receiver.outline + CLEAN_HOLE)
    return text.labelled(["relative"] if "/" in (call(0).string or "") else [])


@model
def _extension(call: Call) -> Value:
    """`os.path.splitext`"""
    stem, extension = (call.machine.part(call(0), f"splitext()[{at}]") for at in (0, 1))
    return call.machine.sequence([stem, extension.labelled(["no:/"])], kind="tuple")


@model
def _url(call: Call) -> Value | None:
    """From its parts. The query and the fragment have no say in the host."""
    things = call.machine.things(call(0))
    if len(things) != 1:
        return None
    parts = [
        part.labelled(["host"]) if isinstance(place, int) and place >= _URL_QUERY else part
        for place, part in things[0].items.items()
    ]
    return call.machine.whole(call(0).data, things[0].rest or CLEAN, *parts)


@model
def _url_with(call: Call) -> Value:
    """`urlparse(url)._replace(query=...)`"""
    parts = [
        part.labelled(["host"]) if name in ("query", "fragment") else part
        for name, part in call.arguments.keywords.items()
    ]
    return call.machine.whole(call.receiver, *parts)


@model
def _escape_markup(call: Call) -> Value:
    """Unless its second argument says otherwise, only `html.escape` escapes quotes."""
    quotes = call.arguments.get(1, "quote") or call.arguments.keywords.get("entities")
    escapes_quotes = quotes.truth is not False if quotes else call.name == "html.escape"
    data = call.machine.whole(call(0))
    escaped = call.machine.part(data, "escape()" if escapes_quotes else "escape(False)")
    return escaped.labelled(["encoded:html" if escapes_quotes else "no:<"])._replace(secret=data.secret)


@model
def _record_type(call: Call) -> Value | None:
    """`namedtuple` gives `_record`, with the names of the fields as its first argument."""
    given = call.arguments.get(1, "field_names") or CLEAN
    names = [each.string or "" for each in exact_items(call.machine, given) or [given]]
    if not all(names) or call.arguments.keywords.keys() & {"rename", "defaults"}:
        return None
    fields = Value(" ".join(names).replace(",", " "))
    return call.machine.new(Thing("partial", {0: Value(name="collections.namedtuple.make"), 1: fields}))


@model
def _record(call: Call) -> Value | None:
    if call.arguments.more:
        return None
    names = (call(0).string or "").split()
    items: dict[int | str, Value] = {}
    for at, name in enumerate(names):
        items |= dict.fromkeys((name, at, at - len(names)), call.arguments.get(at + 1, name) or CLEAN)
    return call.machine.new(Thing("instance", items))


@model
def _copy(call: Call) -> Value:
    things = call.machine.things(call(0))
    return any_of(call.machine.new(each, call(0).name) for each in things) if things else call(0)


@model
def _default_dict(call: Call) -> Value:
    """All the values that it makes by itself are taken for one."""
    is_list = call(0).name in ("list", "set", "collections.deque")
    made = call.machine.sequence([], CLEAN) if is_list else call.machine.new(Thing("dict", {}, CLEAN))
    given = call.machine.whole(*call.arguments.all())
    return call.machine.new(Thing("dict", {}, any_of([made, given])))


@model
def _put_in(call: Call) -> Value:
    """`heappush(heap, item)`, or `print(item, file=buffer)`."""
    is_print = call.name == "print"
    holder = call.arguments.keywords.get("file", CLEAN) if is_print else call(0)
    if holder.refs:
        added = call.machine.whole(*call.arguments.positional[not is_print :])
        update(call.machine, holder, lambda thing: blurred(thing, added))
    return NOTHING


@model
def _split(call: Call) -> Value | None:
    """The pieces that come before the first hole of a built string are constants."""
    start, separator = call.receiver.constant_start, call(0).string
    # Guards and base names rest on the pieces of a path staying one piece of data.
    if not separator or separator == "/" or separator not in start or call.arguments.keywords:
        return None
    pieces = start.split(separator)[: -1 if len(call.arguments.positional) == 1 else 1]
    if call.name.endswith("partition"):
        return call.machine.sequence([Value(pieces[0]), call(0), call.receiver.cut_out])
    return call.machine.sequence(map(Value, pieces), call.receiver.cut_out)


@model
def _shell_words(call: Call) -> Value | None:
    words = folded(shlex.split, call(0).string) if call(0).string else None
    return call.machine.sequence(map(Value, words)) if isinstance(words, list) else None


@model
def _filter(call: Call) -> Value | None:
    if call(0).name in _CHARACTER_TESTS:
        return CLEAN
    if not call(0).code:
        return None
    element = element_of(call.machine, call(1))
    test = call.machine.call(call(0), Arguments([element], {}))
    return call.machine.sequence([], with_proofs(element, test.if_true))


@model
def _translation(call: Call) -> Value | None:
    """`str.maketrans`, of a table or with characters to delete."""
    if call(0).refs:
        return call(0)
    deleted = dict.fromkeys(call(2).string or "", NOTHING)
    return call.machine.new(Thing("dict", deleted))


@model
def _translate(call: Call) -> Value | None:
    tables = call.machine.things(call(0))
    if len(tables) != 1:
        return None
    table = tables[0].items
    put = "".join(each.outline for each in table.values())
    gone = frozenset(key for key in table if isinstance(key, str) and key not in put)
    return call.machine.whole(call.receiver).labelled(labels_without(gone))
