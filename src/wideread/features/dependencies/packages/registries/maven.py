"""The mirrors and repositories in Maven's settings. Those of a POM are read with it."""

from collections.abc import Iterator
from pathlib import Path

from wideread.features.dependencies.packages.formats.pom import repositories_in
from wideread.features.dependencies.packages.formats.values import from_xml
from wideread.features.dependencies.packages.registries.configuration import Configuration, in_force
from wideread.features.dependencies.packages.routes import Role, Route


def routes(folder: Path, config: Configuration) -> list[Route]:
    files = config.upwards(folder, "settings.xml", "ci_settings.xml", ".mvn/settings.xml", ".m2/settings.xml")
    files += config.named_by("MAVEN_HOME", "M2_HOME", below="conf/settings.xml")
    return in_force(config.files(_settings, files))


def _settings(text: str) -> Iterator[Route]:
    """What Maven calls a mirror is often a group of repositories, with the company's own among them."""
    settings = from_xml(text)
    for mirror in settings.at("mirrors", "mirror"):
        if mirror.text("blocked") != "true":
            yield Route(Role.EXTRA, mirror.text("url"))
    yield from (Route(Role.EXTRA, address) for address in repositories_in(settings))
