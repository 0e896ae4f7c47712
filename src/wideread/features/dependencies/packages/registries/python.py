"""The indexes of pip, uv, Poetry and PDM."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from wideread.features.dependencies.packages.formats.python import INDEX_OPTIONS, canonical
from wideread.features.dependencies.packages.formats.values import (
    Fields,
    from_ini,
    from_toml,
    items,
    string,
    strings,
    table,
)
from wideread.features.dependencies.packages.registries.configuration import (
    ManagerSettings,
    in_force,
    main_registry,
)
from wideread.features.dependencies.packages.routes import PUBLIC, UNKNOWN, RegistryRoute, RouteRole

_POETRY_ROLES = {"supplemental": RouteRole.EXTRA, "secondary": RouteRole.EXTRA, "explicit": None}
# In a folder of distributions a version follows the name. In an index on disk, each name is a folder.
_VERSION_ONWARDS = re.compile(r"-\d.*\.(?:whl|zip|egg|t?gz|bz2)$")


def routes(folder: Path, config: ManagerSettings) -> list[RegistryRoute]:
    """Any of these programs may be the one that installs, so the settings of all of them count."""
    pyproject = config.upwards(folder, "pyproject.toml")
    uv = [*config.named_by("UV_CONFIG_FILE"), *config.upwards(folder, "uv.toml")]
    uv += config.of_user("uv/uv.toml") + config.of_machine("uv/uv.toml")
    pdm = [*config.named_by("PDM_CONFIG_FILE"), *config.upwards(folder, "pdm.toml", ".pdm.toml")]
    pdm += config.of_user("pdm/config.toml", "pdm/pdm/config.toml")
    programs = [
        config.variables(main_registry, "PIP_INDEX_URL")
        + config.variables(_extra_indexes, "PIP_EXTRA_INDEX_URL", "PIP_FIND_LINKS")
        + config.files(_pip, _files_of_pip(folder, config)),
        config.variables(main_registry, "UV_DEFAULT_INDEX", "UV_INDEX_URL")
        + config.variables(_extra_indexes, "UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS")
        + config.files(_uv_tool, pyproject)
        + config.files(_uv_toml, uv),
        config.variables(main_registry, "PDM_PYPI_URL")
        + config.files(_pdm_tool, pyproject)
        + config.files(_pdm_toml, pdm),
        config.files(_poetry_tool, pyproject),
    ]
    return [route for layers in programs for route in in_force(layers) if not _is_gone(route)]


def by_contents(found: Iterable[RegistryRoute], folder: Path) -> Iterator[RegistryRoute]:
    """An extra index that is a folder on this machine can supply only the names that it holds."""
    for route in found:
        path = _path_in(route.address)
        try:
            held = os.listdir(folder / path) if path and route.role is RouteRole.EXTRA else None
        except (OSError, ValueError):
            held = None
        if held is None:
            yield route
        else:
            names = {canonical(_VERSION_ONWARDS.sub("", name)) for name in held}
            yield from (route._replace(names=name) for name in names)


def _path_in(address: str) -> str | None:
    if address.startswith("file:"):
        return unquote(re.sub(r"^file:(?://)?(?:/(?=[A-Za-z]:))?", "", address))
    if "://" in address or address in (PUBLIC, UNKNOWN):
        return None
    return os.path.expanduser(address) if address.startswith("~/") else address


def _is_gone(route: RegistryRoute) -> bool:
    path = _path_in(route.address) or ""
    return route.role is RouteRole.EXTRA and os.path.isabs(path) and not os.path.exists(path)


def _files_of_pip(folder: Path, config: ManagerSettings) -> list[Path]:
    named = config.named_by("PIP_CONFIG_FILE")
    in_project = config.upwards(folder, *_in_folders("", ".venv/", "venv/", ".pip/", "pip/"))
    if named == [Path(os.devnull)]:
        # This is how pip is told to read none of the user's or the machine's files.
        return [path for path in in_project if path.is_relative_to(config.root)]
    active = [place / name for place in config.named_by("VIRTUAL_ENV") for name in _in_folders("")]
    shared = config.of_user(*_in_folders("pip/")) + config.of_machine(*_in_folders("pip/", ""))
    return named + active + in_project + shared


def _in_folders(*folders: str) -> list[str]:
    return [folder + name for folder in folders for name in ("pip.conf", "pip.ini")]


def _extra_indexes(value: str) -> list[RegistryRoute]:
    """uv lets a name and `=` precede each address."""
    return [
        RegistryRoute(RouteRole.EXTRA, re.sub(r"^[\w.-]+=", "", word))
        for word in value.replace(",", " ").split()
    ]


def _pip(text: str) -> Iterator[RegistryRoute]:
    for section in from_ini(text).values():
        for key, value in section.items():
            if role := INDEX_OPTIONS.get(key.replace("_", "-").lstrip("-")):
                yield from (RegistryRoute(role, address) for address in value.split())


def _tool(pyproject: str, name: str) -> Fields:
    return table(from_toml(pyproject), "tool", name)


def _uv_tool(text: str) -> Iterator[RegistryRoute]:
    return _uv(_tool(text, "uv"))


def _uv_toml(text: str) -> Iterator[RegistryRoute]:
    return _uv(from_toml(text))


def _uv(settings: Fields) -> Iterator[RegistryRoute]:
    indexes = [table(index) for index in items(settings, "index")]
    for index in indexes:
        if index.get("default") or not index.get("explicit"):
            yield RegistryRoute(
                RouteRole.MAIN if index.get("default") else RouteRole.EXTRA, string(index, "url")
            )
    for holder in (settings, table(settings, "pip")):
        for key, role in INDEX_OPTIONS.items():
            yield from (RegistryRoute(role, string(address)) for address in _one_or_many(holder.get(key)))
    addresses = {string(index, "name"): string(index, "url") for index in indexes}
    yield from _assigned(table(settings, "sources"), "index", addresses)


def _poetry_tool(text: str) -> Iterator[RegistryRoute]:
    settings = _tool(text, "poetry")
    sources = [table(source) for source in items(settings, "source")]
    # The one source that has no address is PyPI.
    addresses = {string(source, "name"): string(source, "url") or PUBLIC for source in sources}
    for source in sources:
        priority = "secondary" if source.get("secondary") else string(source, "priority")
        if role := _POETRY_ROLES.get(priority, RouteRole.MAIN):
            yield RegistryRoute(role, addresses[string(source, "name")])
    groups = [table(group, "dependencies") for group in (settings, *table(settings, "group").values())]
    for dependencies in (*groups, table(settings, "dev-dependencies")):
        yield from _assigned(dependencies, "source", {"pypi": PUBLIC, "PyPI": PUBLIC} | addresses)


def _pdm_tool(text: str) -> Iterator[RegistryRoute]:
    for source in items(_tool(text, "pdm"), "source"):
        address = string(source, "url")
        if "*" not in strings(source, "exclude_packages"):
            yield RegistryRoute(
                RouteRole.MAIN if string(source, "name") == "pypi" else RouteRole.EXTRA, address
            )
        for pattern in strings(source, "include_packages"):
            yield RegistryRoute(RouteRole.ASSIGNED, address, canonical(pattern))


def _pdm_toml(text: str) -> Iterator[RegistryRoute]:
    for name, value in table(from_toml(text), "pypi").items():
        if name == "url":
            yield RegistryRoute(RouteRole.MAIN, string(value))
        elif address := string(value, "url"):
            yield RegistryRoute(RouteRole.EXTRA, address)


def _assigned(packages: Fields, key: str, addresses: dict[str, str]) -> Iterator[RegistryRoute]:
    """A package may have one choice for each platform, and each choice may name an index under `key`."""
    for name, choices in packages.items():
        for index in filter(None, (string(choice, key) for choice in _one_or_many(choices))):
            yield RegistryRoute(RouteRole.ASSIGNED, addresses.get(index, UNKNOWN), canonical(name))


def _one_or_many(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []
