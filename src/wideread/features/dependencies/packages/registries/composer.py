"""The repositories of Composer."""

from collections.abc import Iterator
from pathlib import Path

from wideread.features.dependencies.packages.formats.values import from_json, string, strings
from wideread.features.dependencies.packages.registries.configuration import ManagerSettings, in_force
from wideread.features.dependencies.packages.routes import UNKNOWN, RegistryRoute, RouteRole


def routes(folder: Path, config: ManagerSettings) -> list[RegistryRoute]:
    files = [folder / "composer.json", *config.named_by("COMPOSER_HOME", below="config.json")]
    files += [*config.of_user("composer/config.json"), config.home / ".composer/config.json"]
    return in_force(config.files(_repositories, files))


def _repositories(text: str) -> Iterator[RegistryRoute]:
    listed = from_json(text).get("repositories")
    repositories = listed.values() if isinstance(listed, dict) else listed if isinstance(listed, list) else []
    # An entry with no type only turns a repository off.
    for repository in (entry for entry in repositories if string(entry, "type")):
        address = string(repository, "url") or UNKNOWN
        names = strings(repository, "only") or string(repository, "package", "name").split()
        yield from (RegistryRoute(RouteRole.RESERVED, address, name.lower()) for name in names)
        if not names:
            yield RegistryRoute(RouteRole.EXTRA, address)
