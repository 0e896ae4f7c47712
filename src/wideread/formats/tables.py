"""Reading a parsed document that may hold anything, where a table or a list of strings is expected."""

from typing import Any

Table = dict[str, Any]


def table(value: object, *keys: str) -> Table:
    """The table under these keys. A manifest can hold anything, so whatever else is there counts as empty."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """Return the strings of a value that a manifest may give as one string or as a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
