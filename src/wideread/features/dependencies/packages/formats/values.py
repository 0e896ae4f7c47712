"""Loads JSON, TOML, YAML, XML and INI, and takes values from them without trusting their shape."""

import configparser
import json
import re
import tomllib
from typing import Any

from wideread.features.dependencies.packages.formats.parsed import BadManifest
from wideread.formats.xml import BadXml, Element, tree_of
from wideread.formats.yaml import Invalid, Unreadable, load

Fields = dict[str, Any]
JSON_KEYS = r'"([^"\n]*)"\s*:\s*[{\[]'
TOML_NAMES = r"""^name *= *["']([^"'\n]*)"""
_DEV_WORD = re.compile(
    r"(?<![a-z])(?:dev|devel|develop|development|tests?|testing|lint|linting|docs?|typing|mypy|ci|qa)(?![a-z])"
)


def from_json(text: str) -> Fields:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        if "\n" not in text[error.pos :].strip() and not text.rstrip().endswith("}"):
            raise BadManifest(f"it is cut off, at line {error.lineno}") from None
        raise BadManifest(f"it is not valid JSON, at line {error.lineno}") from None
    except (RecursionError, ValueError):
        raise BadManifest("it is nested too deeply, or has an endless number") from None
    if not isinstance(document, dict):
        raise BadManifest("it is not a JSON object")
    return document


def from_toml(text: str) -> Fields:
    try:
        return tomllib.loads(text)
    except (RecursionError, ValueError) as error:
        line = re.search(r"\(at (line \d+), column \d+\)$", str(error))
        where = f", at {line[1]}" if line else ", and may be cut off"
        raise BadManifest(f"it is not valid TOML{where}") from None


def from_yaml(text: str) -> Fields:
    try:
        # No document without aliases has more values than characters.
        return table(load(text, most_values=len(text) + 100))
    except Invalid as error:
        raise BadManifest(f"it is not valid YAML, near line {error.line}") from None
    except Unreadable as error:
        raise BadManifest(f"its YAML is refused: {error}") from None


def from_xml(text: str) -> Element:
    try:
        return tree_of(text)
    except BadXml as error:
        raise BadManifest(str(error)) from None


def from_ini(text: str) -> configparser.ConfigParser:
    config = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        config.read_string(text)
    # Before Python 3.13, a value that continues a bad line raises AttributeError.
    except (configparser.Error, AttributeError):
        raise BadManifest("it is cut off or not a valid INI file") from None
    return config


def table(value: object, *keys: str) -> Fields:
    """Return the table under these keys, or {} if it is absent. Any other shape raises, so it cannot pass as empty."""
    for key in keys:
        value = table(value).get(key)
    if isinstance(value, dict) or not value:
        return value if isinstance(value, dict) else {}
    raise BadManifest("a value that should be a table or an object is not one")


def items(value: object, *keys: str) -> list[Any]:
    found = table(value, *keys[:-1]).get(keys[-1])
    if isinstance(found, list) or not found:
        return found or []
    raise BadManifest("a value that should be a list is not one")


def strings(value: object, *keys: str) -> list[str]:
    return [item for item in items(value, *keys) if isinstance(item, str)]


def string(value: object, *keys: str) -> str:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def required(value: object, key: str) -> str:
    if found := string(value, key):
        return found
    raise BadManifest(f"a package has no {key}, so the file may be cut off")


def expect(document: Fields, *keys: str) -> None:
    if not any(key in document for key in keys):
        raise BadManifest(f"it has no `{keys[0]}`, so it is cut off or of another format")


def licence(value: object) -> str | None:
    """Return a stated licence as text. A list is a choice, both in npm's old form and in Composer's."""
    choices = value if isinstance(value, list) else [value]
    return " OR ".join(filter(None, (string(choice) or string(choice, "type") for choice in choices))) or None


def sounds_like_dev(name: str) -> bool:
    return _DEV_WORD.search(name.lower()) is not None
