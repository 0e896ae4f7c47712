"""package.json."""

import re

from wideread.domain.text import valid_unicode
from wideread.facts.packages.formats import npm
from wideread.facts.packages.formats.parsed import Entry, Parsed, Source
from wideread.facts.packages.formats.values import from_json, string, strings

# Expanding one recurses for each level.
_DEEPEST_PATTERN = 50


def parse(source: Source) -> Parsed:
    document = from_json(source.text)
    keys = ["workspaces", "packages"] if isinstance(document.get("workspaces"), dict) else ["workspaces"]
    parsed, patterns = Parsed(project=string(document, "name")), set(strings(document, *keys))
    parsed.members = set(filter(_could_name_folders, patterns))
    if parsed.members != patterns:
        parsed.faults.append("a pattern in `workspaces` is too deep or is not valid text")
    for alias, value, dev in npm.wanted(document):
        name, requested = npm.unaliased(alias, string(value))
        line = source.line_of('"devDependencies"' if dev else 'ependencies"', f'"{alias}"')
        entry = Entry(name, npm.exact(requested), line, npm.origin_of_range(requested), direct=True, dev=dev)
        entry.requested, entry.alias, entry.own = requested, alias, requested.startswith("workspace:")
        parsed.entries[f"{alias}@{string(value)}"] = entry
    return parsed


def _could_name_folders(pattern: str) -> bool:
    return valid_unicode(pattern) == pattern and len(re.findall(r"[/\\]", pattern)) < _DEEPEST_PATTERN
