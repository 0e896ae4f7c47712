"""The modules that Go is told to keep from its public services, and those of a Go workspace."""

import re
from collections.abc import Iterator
from pathlib import Path

from wideread.features.dependencies.packages.formats.go_mod import statements
from wideread.features.dependencies.packages.registries.configuration import ManagerSettings, in_force
from wideread.features.dependencies.packages.routes import RegistryRoute, RouteRole

_PRIVATE = ("GOPRIVATE", "GONOPROXY", "GONOSUMDB")


def routes(folder: Path, config: ManagerSettings) -> list[RegistryRoute]:
    """A pattern counts wherever it is set, since a server may not have the environment of the user's shell."""
    written = [
        *config.named_by("GOENV"),
        *config.of_user("go/env"),
        *config.named_by("GOROOT", below="go.env"),
    ]
    layers = config.variables(_private, *_PRIVATE) + config.files(_written_patterns, written)
    # While the public checksum database is on, Go itself names every other module to it.
    if config.environ.get("GOSUMDB") == "off" or any(config.files(_checksums_off, written)):
        layers += config.variables(_proxies, "GOPROXY") + config.files(_written_proxies, written)
    for workspace in config.named_by("GOWORK") + config.upwards(folder, "go.work"):
        layers += config.files(_replaced, [workspace])
        members = (route.address for layer in config.files(_used, [workspace]) for route in layer)
        layers += config.files(_module, [workspace.parent / member / "go.mod" for member in members])
    return in_force(layers)


def _written(text: str, *names: str) -> str:
    """The values that `go env -w` gave to these variables."""
    return ",".join(re.findall(rf"""^(?:{"|".join(names)})=["']?([^\s"']*)""", text, re.M))


def _private(patterns: str) -> list[RegistryRoute]:
    globs = filter(None, map(str.strip, patterns.replace("[^", "[!").split(",")))
    return [RegistryRoute(RouteRole.RESERVED, names=glob) for glob in globs]


def _written_patterns(text: str) -> list[RegistryRoute]:
    return _private(_written(text, *_PRIVATE))


def _checksums_off(text: str) -> list[RegistryRoute]:
    return [RegistryRoute(RouteRole.EXTRA)] if _written(text, "GOSUMDB") == "off" else []


def _proxies(addresses: str) -> list[RegistryRoute]:
    listed = [address for address in re.split("[,|]", addresses) if address not in ("", "direct", "off")]
    return [
        RegistryRoute(RouteRole.MAIN, address if "://" in address else f"https://{address}")
        for address in listed
    ]


def _written_proxies(text: str) -> list[RegistryRoute]:
    return _proxies(_written(text, "GOPROXY"))


def _used(text: str) -> Iterator[RegistryRoute]:
    """Yield a route for each `use` in go.work. Its address is the folder of the module."""
    return (
        RegistryRoute(RouteRole.RESERVED, words[-1]) for _, words, _ in statements(text) if words[0] == "use"
    )


def _replaced(text: str) -> Iterator[RegistryRoute]:
    for _, words, _ in statements(text):
        if words[0] == "replace" and words[-2:-1] == ["=>"]:
            yield RegistryRoute(RouteRole.RESERVED, names=words[1])


def _module(text: str) -> Iterator[RegistryRoute]:
    return (
        RegistryRoute(RouteRole.RESERVED, names=words[-1])
        for _, words, _ in statements(text)
        if words[0] == "module"
    )
