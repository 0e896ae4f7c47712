"""pom.xml: its own dependencies, with the properties and managed versions of the parents that are on disk."""

import re

from wideread.domain.text import some_of
from wideread.features.dependencies.packages.formats.parsed import Entry, Malformed, Parsed, Source
from wideread.features.dependencies.packages.formats.values import from_xml
from wideread.features.dependencies.packages.model import Ecosystem, Origin
from wideread.features.dependencies.packages.popular import is_popular
from wideread.features.dependencies.packages.routes import Role, Route
from wideread.formats.xml import Element

_PROPERTY = re.compile(r"\$\{([^{}]+)\}")
# Many owners share these, as in `io.github.name` and `uk.co.name`.
_SHARED_LABELS = ("github", "gitlab", "gitee", "co", "com", "org", "gov", "ac", "edu", "net")
_MOST_STEPS = 10
_LONGEST_VALUE = 500


def parse(source: Source) -> Parsed:
    project = from_xml(source.text)
    if project.name != "project":
        raise Malformed("it is not a Maven project")
    lineage = _lineage(source, project)
    properties = _properties(lineage)
    managed = {
        _name(dependency, properties): dependency
        for each in reversed(lineage)
        for dependency in each.at("dependencyManagement", "dependencies", "dependency")
    }
    parsed = Parsed(project=_expanded("${project.groupId}:${project.artifactId}", properties))
    addresses = (_expanded(address, properties) for pom in lineage for address in repositories_in(pom))
    parsed.routes = [Route(Role.EXTRA, address) for address in addresses]
    parsed.routes += own_groups(properties.get("project.groupId", ""))
    for holder in (project, *project.at("profiles", "profile")):
        for dependency in holder.at("dependencies", "dependency"):
            name = _name(dependency, properties)
            parsed.add(_entry(name, dependency, managed.get(name, dependency), properties))
    if unknown := [entry.name for entry in parsed.entries.values() if not entry.requested]:
        parsed.faults.append(f"a parent or BOM that is not read sets the version of {some_of(unknown, 3)}")
    return parsed


def repositories_in(document: Element) -> list[str]:
    """The addresses in a POM or in Maven's settings, with those of every profile."""
    holders = (document, *document.at("profiles", "profile"))
    return [found.text("url") for holder in holders for found in holder.at("repositories", "repository")]


def own_groups(group: str) -> list[Route]:
    """The groups of the organisation that a project's own group names, such as `com.acme` for `com.acme.shop`."""
    labels = group.split(".")
    owner = ".".join(labels[: 3 if "".join(labels[1:2]) in _SHARED_LABELS else 2])
    if not owner or is_popular(Ecosystem.MAVEN, group):
        return []
    return [Route(Role.RESERVED, names=f"{owner}[.:]*")]


def _entry(name: str, dependency: Element, managed: Element, properties: dict[str, str]) -> Entry:
    requested = _expanded(dependency.text("version") or managed.text("version"), properties)
    scope = dependency.text("scope") or managed.text("scope")
    pin = re.fullmatch(r"(?!LATEST|RELEASE)([\w.+-]+)|\[([\w.+-]+)\]", requested)
    origin = Origin.PATH if scope == "system" else Origin.REGISTRY
    entry = Entry(name, pin[1] or pin[2] if pin else None, dependency.line, origin, direct=True)
    entry.requested, entry.dev = None if "${" in requested else requested, scope == "test"
    return entry


def _lineage(source: Source, project: Element) -> list[Element]:
    """The project, then its parents."""
    lineage = [project]
    while (parent := lineage[-1].at("parent")) and len(lineage) < _MOST_STEPS:
        path = parent[0].text("relativePath") or ".."
        try:
            source = source.load(source.path_to(path if path.endswith(".xml") else f"{path}/pom.xml"))
            above = from_xml(source.text)
        except Malformed:
            break
        if above.text("artifactId") != parent[0].text("artifactId"):
            break
        lineage.append(above)
    return lineage


def _properties(lineage: list[Element]) -> dict[str, str]:
    groups = (group for each in reversed(lineage) for group in each.at("properties"))
    properties = {child.name: child.text() for group in groups for child in group.children}
    for name in ("groupId", "artifactId", "version"):
        inherited = properties[f"project.parent.{name}"] = lineage[0].text("parent", name)
        properties[f"project.{name}"] = properties[f"pom.{name}"] = lineage[0].text(name) or inherited
    return {name: value for name, value in properties.items() if 0 < len(value) <= _LONGEST_VALUE}


def _name(dependency: Element, properties: dict[str, str]) -> str:
    group, artifact = dependency.text("groupId"), dependency.text("artifactId")
    if not group or not artifact:
        raise Malformed(f"the dependency at line {dependency.line} has no groupId or no artifactId")
    return _expanded(f"{group}:{artifact}", properties)


def _expanded(text: str, properties: dict[str, str]) -> str:
    """Bounded, as properties can refer to each other."""
    for _ in range(_MOST_STEPS):
        if "${" in text and len(text) <= _LONGEST_VALUE:
            text = _PROPERTY.sub(lambda found: properties.get(found[1], found[0]), text)
    return text[:_LONGEST_VALUE]
