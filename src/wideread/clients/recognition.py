"""Finding a server among a client's entries. Makers' guides give it names other than the catalogue's."""

import re
from collections.abc import Container, Mapping
from typing import Any

from wideread.domain.servers import Server

_VERSION = re.compile(r"(?<=[\w-])(?:@|==|:)v?(?:latest|\d[\w.+-]*)$")


def name_among(entries: Mapping[str, Any], server: Server, ids: Container[str]) -> str | None:
    """Return the name of this server's entry. An entry named by another of the `ids` is that other server."""
    if server.id in entries:
        return server.id
    for name, entry in entries.items():
        if name not in ids and (name.casefold() == server.id.casefold() or _starts(entry, server)):
            return name
    return None


def _starts(entry: Any, server: Server) -> bool:
    """Return True if the entry has the server's URL, or its program and plain arguments in any version."""
    if not isinstance(entry, dict):
        return False
    arguments = entry["args"] if isinstance(entry.get("args"), list) else []
    words = [*map(entry.get, ("command", "url", "httpUrl")), *arguments]
    found = {_bare(word) for word in words if isinstance(word, str)}
    if server.url:
        return server.url.rstrip("/") in found
    wanted = {_bare(word) for word in server.args if not word.startswith("-") and "${" not in word}
    programs = {re.split(r"[/\\]", word)[-1] for word in found}
    return bool(wanted) and wanted <= found and (server.command in found or server.command in programs)


def _bare(word: str) -> str:
    return word.rstrip("/") if "://" in word else _VERSION.sub("", word)
