"""The files that derive from the tool records. To write them anew: .venv/bin/python -m tests.reference"""

import json
from pathlib import Path

import click

from wideread.catalog import SUITES, TOOLS
from wideread.cli.main import wideread

ROOT = Path(__file__).parent.parent
SNAPSHOTS = ROOT / "tests" / "schemas"
_NOTICE = "Generated from the tool records by `.venv/bin/python -m tests.reference`."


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
    sections = [_tool(tool) for tool in TOOLS.values() if tool.level < 3]
    opening = (
        f"# Tool reference\n\n{_NOTICE} Every result also has an `id` and a [`receipt`](tools.md#results)."
    )
    return "\n\n".join([opening, *sections]) + "\n"


def _tool(tool):
    schema, result = tool.input_schema(), tool.result.model_json_schema(mode="serialization")
    arguments = [
        _row(name + "*" * (name in schema.get("required", [])), details, {})
        for name, details in schema["properties"].items()
    ]
    own = {name: details for name, details in result["properties"].items() if name not in ("id", "receipt")}
    fields = list(_fields(own, result.get("$defs", {}), ""))
    tables = [
        "\n".join([f"| {heading} | Type | Meaning |", "|---|---|---|", *rows])
        for heading, rows in (("Argument (* required)", arguments), ("Result field", fields))
        if rows
    ]
    return "\n\n".join([f"## `{tool.name}`", tool.summary, *tables])


def _fields(properties, definitions, prefix):
    for name, details in properties.items():
        yield _row(prefix + name, details, definitions)
        inner = _resolved(details.get("anyOf", [details])[0], definitions)
        items = _resolved(inner.get("items") or {}, definitions)
        if prefix.count(".") < 3:
            yield from _fields(inner.get("properties", {}), definitions, f"{prefix}{name}.")
            yield from _fields(items.get("properties", {}), definitions, f"{prefix}{name}[].")


def _resolved(details, definitions):
    return definitions[details["$ref"].rpartition("/")[2]] if "$ref" in details else details


def _row(name, details, definitions):
    return (
        f"| `{name}` | {_type(details, definitions)} | {details.get('description', '').replace('|', '/')} |"
    )


def _type(details, definitions):
    details = _resolved(details, definitions)
    if "anyOf" in details:
        return " or ".join(_type(choice, definitions) for choice in details["anyOf"])
    if "enum" in details:
        return ", ".join(f"`{value}`" for value in details["enum"])
    if details.get("items"):
        return f"list of {_type(details['items'], definitions)}"
    return details.get("type", "any")


def _commands():
    return "\n\n".join([f"# Command reference\n\n{_NOTICE}", *_helps(wideread, "wideread", None)]) + "\n"


def _helps(command, name, parent):
    context = click.Context(command, parent, name, terminal_width=110, **command.context_settings)
    yield f"## `{context.command_path}`\n\n```text\n{command.get_help(context)}\n```"
    for each in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from _helps(command.get_command(context, each), each, context)


if __name__ == "__main__":
    for stale in SNAPSHOTS.rglob("*.json"):
        stale.unlink()
    for path, text in generated().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
