"""What Cargo is told to use in place of crates.io."""

from pathlib import Path

from wideread.features.dependencies.packages.formats.cargo import registry_at
from wideread.features.dependencies.packages.formats.values import from_toml, string, table
from wideread.features.dependencies.packages.registries.configuration import ManagerSettings, in_force
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, RegistryRoute, RouteRole


def routes(folder: Path, config: ManagerSettings) -> list[RegistryRoute]:
    files = config.upwards(folder, ".cargo/config.toml", ".cargo/config")
    files += [home / name for home in config.named_by("CARGO_HOME") for name in ("config.toml", "config")]
    return in_force(config.files(_replacement, files))


def _replacement(text: str) -> list[RegistryRoute]:
    document, followed = from_toml(text), ["crates-io"]
    sources = table(document, "source")
    while (name := string(sources, followed[-1], "replace-with")) and name not in followed:
        followed.append(name)
    last = followed[-1]
    if last == "crates-io":
        return []
    # `cargo vendor` copies what the lockfile names, and so adds nothing.
    if string(sources, last, "directory"):
        return [RegistryRoute(RouteRole.MAIN, PUBLIC)]
    address = string(sources, last, "registry") or string(document, "registries", last, "index") or UNKNOWN
    return [RegistryRoute(RouteRole.MAIN, registry_at(address) or PUBLIC)]
