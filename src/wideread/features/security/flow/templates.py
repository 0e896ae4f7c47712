"""What a rendered template puts in the page without escaping it."""

import re

from wideread.features.security.flow.containers import with_entries
from wideread.features.security.flow.machine import Machine
from wideread.features.security.flow.state import Thing
from wideread.features.security.flow.values import CLEAN, Arguments, Value

_FIELD = re.compile(r"\{\{([^{}]{1,300})\}\}|\$\{([^{}]{1,300})\}")
_ESCAPING = re.compile(r"\| {0,9}(?:e|h|escape|forceescape|tojson|urlencode|int|float|length)\b")
_RAW = re.compile(r"\| {0,9}(?:safe|n)\b")
_BLOCK = re.compile(r"\{%-? {0,9}autoescape {1,9}(\w+)")
_VARIABLE = re.compile(r"[A-Za-z_]\w*")


def rendered(machine: Machine, source: Value, escapes: bool, arguments: Arguments) -> Value:
    context = Thing("dict", {}, arguments.more)
    for each in arguments.positional:
        context = with_entries(machine, context, each)
    variables = context.items | arguments.keywords
    everything = machine.whole(*variables.values(), context.rest or CLEAN)
    if source.string is None:
        return CLEAN if escapes else everything.labelled(["text"])
    if block := _BLOCK.search(source.string):
        escapes = block[1].lower() in ("true", "on")
    shown = []
    for match in _FIELD.finditer(source.string):
        field = match[1] or match[2]
        if not _ESCAPING.search(field) and (not escapes or _RAW.search(field)):
            # A name that it was not given is a loop's variable, which may hold any of them.
            shown += [variables.get(name, everything) for name in _VARIABLE.findall(field)[:1]]
    return machine.whole(*shown).labelled(["text"])
