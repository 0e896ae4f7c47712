"""The catalogue: the servers in `data/`, and those of the user's own file."""

import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from wideread.domain.servers import Server, Variable
from wideread.settings import Settings


class Catalog(dict[str, Server]):
    """Servers by id. Of two with the same need, the earlier is preferred."""

    def __init__(self, servers: Iterable[Server], notes: Iterable[str] = ()) -> None:
        super().__init__((server.id, server) for server in servers)
        self.notes = tuple(notes)


def load_catalog(settings: Settings) -> Catalog:
    built_in = built_in_servers()
    if settings.catalog is None:
        return Catalog(built_in)

    from wideread.features.recommend.catalog.user_catalog import read_user_catalog
    from wideread.redaction.redactor import Redactor

    own, notes = read_user_catalog(settings.catalog, built_in, Redactor(settings.rules_dir, settings.keys))
    ids = {server.id for server in own}
    if replaced := [server.id for server in built_in if server.id in ids]:
        notes.append(f"{settings.catalog.name} replaces the built-in {', '.join(replaced)}.")
    return Catalog([*own, *(server for server in built_in if server.id not in ids)], notes)


@cache
def built_in_servers() -> tuple[Server, ...]:
    data = sorted(files(__package__).joinpath("data").iterdir(), key=lambda file: file.name)
    return tuple(
        _server(name, entry)
        for file in data
        if file.name.endswith(".toml")
        for name, entry in tomllib.loads(file.read_text(encoding="utf-8")).items()
    )


def _server(name: str, entry: Mapping[str, Any]) -> Server:
    fields: dict[str, Any] = {
        key: tuple(value) if isinstance(value, list) else value for key, value in entry.items()
    }
    fields["variables"] = tuple(Variable(**variable) for variable in entry.get("variables", ()))
    return Server(id=name, **{"need": name, **fields})
