"""package.json."""

import re

from wideread.domain.text import valid_unicode
from wideread.features.dependencies.packages.addresses import is_public
from wideread.features.dependencies.packages.formats import npm
from wideread.features.dependencies.packages.formats.parsed import FileEntry, FileText, Parsed
from wideread.features.dependencies.packages.formats.values import Fields, from_json, string, strings
from wideread.features.dependencies.packages.routes import RegistryRoute, RouteRole

# Expanding one recurses for each level.
_DEEPEST_PATTERN = 50


def parse(source: FileText) -> Parsed:
    document = from_json(source.text)
    keys = ["workspaces", "packages"] if isinstance(document.get("workspaces"), dict) else ["workspaces"]
    parsed, patterns = Parsed(project=string(document, "name")), set(strings(document, *keys))
    parsed.members = set(filter(_could_name_folders, patterns))
    if parsed.members != patterns:
        parsed.faults.append("a pattern in `workspaces` is too deep or is not valid text")
    parsed.routes = _own_scope(document)
    for alias, value, dev in npm.wanted(document):
        name, requested = npm.unaliased(alias, string(value))
        line = source.line_of('"devDependencies"' if dev else 'ependencies"', f'"{alias}"')
        entry = FileEntry(
            name, npm.exact(requested), line, npm.origin_of_range(requested), direct=True, dev=dev
        )
        entry.requested, entry.alias, entry.own = requested, alias, requested.startswith("workspace:")
        parsed.entries[f"{alias}@{string(value)}"] = entry
    return parsed


def _own_scope(document: Fields) -> list[RegistryRoute]:
    """The public registry hosts private scopes too, so the scope of a package that is not public is private."""
    scope, publishing = string(document, "name").partition("/")[0], document.get("publishConfig")
    if not scope.startswith("@"):
        return []
    if document.get("private") or string(publishing, "access") == "restricted":
        return [RegistryRoute(RouteRole.RESERVED, names=scope)]
    address = string(publishing, "registry") or string(publishing, f"{scope}:registry")
    return [RegistryRoute(RouteRole.RESERVED, address, scope)] if address and not is_public(address) else []


def _could_name_folders(pattern: str) -> bool:
    return valid_unicode(pattern) == pattern and len(re.findall(r"[/\\]", pattern)) < _DEEPEST_PATTERN
