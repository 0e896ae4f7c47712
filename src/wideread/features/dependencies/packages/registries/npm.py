"""The registries of npm, pnpm, Yarn and Bun: the default one, and one for each scope."""

import re
from collections.abc import Iterator
from pathlib import Path

from wideread.features.dependencies.packages.formats.values import from_toml, from_yaml, string, table
from wideread.features.dependencies.packages.registries.configuration import (
    ManagerSettings,
    in_force,
    main_registry,
)
from wideread.features.dependencies.packages.routes import RegistryRoute, RouteRole

# `.npmrc` has `key = value`, and Yarn 1 has `"key" "value"`.
_SETTING = re.compile(r"""^[ \t]*["']?(?:--)?(?:(@[^\s:]+):)?registry["']?[ \t=]+["']?([^\s"']+)""", re.M)
_VARIABLE = re.compile(r"p?npm_config_(?:(@.+):)?registry", re.I)


def routes(folder: Path, config: ManagerSettings) -> list[RegistryRoute]:
    """Any of these programs may be the one that installs, so the settings of all of them count."""
    npmrc = [
        *config.upwards(folder, ".npmrc"),
        *config.named_by("NPM_CONFIG_USERCONFIG", "npm_config_userconfig"),
        *config.named_by("NPM_CONFIG_GLOBALCONFIG", "npm_config_globalconfig"),
        *config.named_by("NPM_CONFIG_PREFIX", "npm_config_prefix", below="etc/npmrc"),
        *config.of_user("pnpm/rc", "pnpm/config/rc", "npm/etc/npmrc"),
        config.home / "Library/Preferences/pnpm/rc",
        *config.of_machine("npmrc"),
        Path("/usr/local/etc/npmrc"),
    ]
    pnpm = config.upwards(folder, "pnpm-workspace.yaml") + config.of_user("pnpm/config.yaml")
    bun = config.upwards(folder, "bunfig.toml", ".bunfig.toml") + config.of_user(".bunfig.toml")
    programs = [
        [_of_variables(config), *config.files(_npmrc, npmrc)],
        config.files(_pnpm, pnpm),
        config.variables(main_registry, "YARN_REGISTRY")
        + config.files(_npmrc, config.upwards(folder, ".yarnrc")),
        config.variables(main_registry, "YARN_NPM_REGISTRY_SERVER")
        + config.files(_yarn, config.upwards(folder, ".yarnrc.yml")),
        config.variables(main_registry, "BUN_CONFIG_REGISTRY") + config.files(_bun, bun),
    ]
    return [route for layers in programs for route in in_force(layers)]


def _route(scope: str | None, address: str) -> RegistryRoute:
    return (
        RegistryRoute(RouteRole.RESERVED, address, "@" + scope.lstrip("@"))
        if scope
        else RegistryRoute(RouteRole.MAIN, address)
    )


def _of_variables(config: ManagerSettings) -> list[RegistryRoute]:
    return [
        _route(found[1], address)._replace(said_by=name)
        for name, address in config.environ.items()
        if address and (found := _VARIABLE.fullmatch(name))
    ]


def _npmrc(text: str) -> list[RegistryRoute]:
    return [_route(scope, address) for scope, address in _SETTING.findall(text)]


def _pnpm(text: str) -> Iterator[RegistryRoute]:
    document = from_yaml(text)
    for scope, address in ({"default": document.get("registry")} | table(document, "registries")).items():
        if string(address):
            yield _route(None if scope == "default" else scope, string(address))


def _yarn(text: str) -> Iterator[RegistryRoute]:
    document = from_yaml(text)
    if address := string(document, "npmRegistryServer"):
        yield RegistryRoute(RouteRole.MAIN, address)
    for scope, settings in table(document, "npmScopes").items():
        if address := string(settings, "npmRegistryServer"):
            yield _route(scope, address)


def _bun(text: str) -> Iterator[RegistryRoute]:
    install = table(from_toml(text), "install")
    for scope, registry in ({"": install.get("registry")} | table(install, "scopes")).items():
        if address := string(registry) or string(registry, "url"):
            yield _route(scope, address)
