"""The files that derive from the tool records. To write them anew: .venv/bin/python -m tests.reference"""

import json
from collections import Counter
from pathlib import Path

import click
from pydantic.alias_generators import to_camel

from wideread.catalog import SUITES, TOOLS
from wideread.cli.main import wideread

ROOT = Path(__file__).parent.parent
SNAPSHOTS = ROOT / "tests" / "schemas"
_NOTICE = "This page is generated from the tool records."
_SHARED_BY = 4


def generated():
    others = {
        f"{suite}/{tool.name}": tool
        for suite, tools in SUITES.items()
        for tool in tools
        if tool is not TOOLS.get(tool.name)
    }
    # `Help` and `help` would be one file where case is ignored.
    names = {f"drop-in/{name}" if tool.level == 3 else name: tool for name, tool in TOOLS.items()} | others
    snapshots = {SNAPSHOTS / f"{name}.json": _snapshot(tool) for name, tool in names.items()}
    return snapshots | {ROOT / "docs" / "reference.md": _tools(), ROOT / "docs" / "commands.md": _commands()}


def _snapshot(tool):
    listed = {
        "description": tool.summary,
        "annotations": vars(tool.annotations),
        "input": tool.input_schema(),
    }
    return json.dumps(listed, indent=1) + "\n"


def _tools():
    tools = [tool for tool in TOOLS.values() if tool.level < 3]
    arguments = {tool.name: _arguments(tool) for tool in tools}
    fields = {tool.name: _result_fields(tool) for tool in tools}
    shared_arguments, shared_fields = _shared(arguments), _shared(fields)
    sections = [
        f"# Tool reference\n\n{_NOTICE} A star marks a required argument. An argument's flag is its name in "
        "kebab-case, so `dryRun` is `--dry-run`. Every result also has an `id` and a "
        "[`receipt`](calls.md#results). A field's type follows its name, unless it is a string. `[]` marks "
        "a list, and `?` a value that may be null.",
        "## Shared arguments and fields",
        "Each tool names the ones that it has.",
        _table(shared_arguments.values()),
        "\n".join(shared_fields.values()),
    ]
    for tool in tools:
        own_arguments, also_takes = _apart(arguments[tool.name], shared_arguments, "Shared arguments")
        own_fields, also_gives = _apart(fields[tool.name], shared_fields, "Shared fields")
        sections += [f"## `{tool.name}`", tool.summary, _table(own_arguments), also_takes]
        sections += ["The result has:" if own_fields else "", "\n".join(own_fields), also_gives]
    return "\n\n".join(filter(None, sections)) + "\n"


def _shared(entries_by_owner):
    """The entries that enough tools or commands have, word for word, to be described once."""
    counts = Counter(entry for entries in entries_by_owner.values() for entry in entries.items())
    return {name: text for (name, text), count in counts.items() if count >= _SHARED_BY}


def _apart(entries, shared, label):
    """The texts of the entries that are not shared, and a sentence that names the others."""
    own = [text for name, text in entries.items() if shared.get(name) != text]
    names = [f"`{name}`" for name, text in entries.items() if shared.get(name) == text]
    return own, f"{label}: {', '.join(names)}." if names else ""


def _table(rows):
    return "\n".join(["| Argument | Type | Meaning |", "|---|---|---|", *rows]) if rows else ""


def _arguments(tool):
    schema = tool.input_schema()
    rows = {}
    for name, details in schema["properties"].items():
        star = "*" * (name in schema.get("required", []))
        meaning = details.get("description", "").replace("|", "/")
        rows[name] = f"| `{name}{star}` | {_type(details, {})} | {meaning} |"
    return rows


def _result_fields(tool):
    schema = tool.result.model_json_schema(mode="serialization")
    return {
        name: "\n".join(_field(name, details, schema.get("$defs", {}), depth=0))
        for name, details in schema["properties"].items()
        if name not in ("id", "receipt")
    }


def _field(name, details, definitions, depth):
    """The lines of a nested list. Inner fields that need no explanation share one line."""
    meaning = details.get("description")
    yield "  " * depth + f"- {_label(name, details, definitions)}" + (f": {meaning}" if meaning else "")
    inner = _inner_fields(details, definitions)
    plain = {
        name: _label(name, details, definitions)
        for name, details in inner.items()
        if "description" not in details and not _inner_fields(details, definitions)
    }
    if plain:
        yield "  " * (depth + 1) + "- " + ", ".join(plain.values())
    for inner_name, inner_details in inner.items():
        if inner_name not in plain:
            yield from _field(inner_name, inner_details, definitions, depth + 1)


def _inner_fields(details, definitions):
    details = _resolved(details.get("anyOf", [details])[0], definitions)
    return _resolved(details.get("items") or details, definitions).get("properties", {})


def _label(name, details, definitions):
    kind = _type(details, definitions)
    return f"`{name}`" if kind == "string" else f"`{name}` ({kind})"


def _resolved(details, definitions):
    return definitions[details["$ref"].rpartition("/")[2]] if "$ref" in details else details


def _type(details, definitions):
    details = _resolved(details, definitions)
    if "anyOf" in details:
        kinds = [_type(choice, definitions) for choice in details["anyOf"]]
        return " or ".join(kind for kind in kinds if kind != "null") + "?" * ("null" in kinds)
    if "enum" in details:
        return ", ".join(f"`{value}`" for value in details["enum"])
    if items := details.get("items"):
        kind = _type(items, definitions)
        return f"list of {kind}" if "enum" in _resolved(items, definitions) else f"{kind}[]"
    return details.get("type", "any")


def _commands():
    contexts = list(_contexts(wideread, "wideread", None))
    flags = {context: _flags(context) for context in contexts}
    shared = _shared(flags)
    sections = [
        f"# Command reference\n\n{_NOTICE} A command that runs a tool takes each of that tool's arguments as "
        "a flag, and the flags listed here as well. Repeat a flag to give a list, and write `--no-NAME` to "
        "turn off what is on by default. `--include` and `--exclude` are short for `--include-patterns` and "
        "`--exclude-patterns`. `wideread COMMAND --help` prints every flag, and `wideread --version` the "
        "version.",
        "## Shared flags",
        "\n".join(shared.values()),
    ]
    for context in contexts:
        command, tool = context.command, _tool_of(context)
        usage = " ".join([context.command_path, *command.collect_usage_pieces(context)[1:]])
        own, also_takes = _apart(flags[context], shared, "Shared flags")
        purpose = f"Runs [`{tool.name}`](reference.md#{tool.name})." if tool else command.help
        sections += [f"## `{usage}`", purpose, command.epilog, "\n".join(own), also_takes]
    return "\n\n".join(filter(None, sections)) + "\n"


def _contexts(command, name, parent):
    context = click.Context(command, parent, name)
    if not isinstance(command, click.Group):
        yield context
        return
    for inner_name in command.list_commands(context):
        yield from _contexts(command.get_command(context, inner_name), inner_name, context)


def _tool_of(context):
    tools = (tool for tool in TOOLS.values() if tool.level < 3)
    return next((tool for tool in tools if context.command_path == f"wideread {tool.command}"), None)


def _flags(context):
    """A command's flags, without those that only repeat an argument of its tool."""
    tool = _tool_of(context)
    arguments = tool.input_schema()["properties"] if tool else {}
    records = {
        option.opts[0]: option.get_help_record(context)
        for option in context.command.params
        if isinstance(option, click.Option) and to_camel(option.name) not in arguments
    }
    return {flag: f"- `{record[0]}`: {record[1]}" for flag, record in records.items() if record}


if __name__ == "__main__":
    for stale in SNAPSHOTS.rglob("*.json"):
        stale.unlink()
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
