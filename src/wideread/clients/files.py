"""Reading a client's configuration, to look at it or to edit it."""

import os
import re
import stat
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, Generic, TypeVar

from wideread.clients.document import EditableDocument, Malformed
from wideread.clients.json_document import JsonDocument
from wideread.clients.records import CLIENTS, Client
from wideread.clients.toml_document import TomlDocument
from wideread.domain.decode import Decoded, decode
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.servers import Server

OUR_NAME = "wideread"
_MAX_BYTES = 64 * 1024 * 1024

DocumentT = TypeVar("DocumentT", bound=EditableDocument, covariant=True)
_VERSION = re.compile(r"(?<=[\w-])(?:@|==|:)v?(?:latest|\d[\w.+-]*)$")


@dataclass
class Configuration(Generic[DocumentT]):
    """A client's file as it was read, with the edits that are still to be saved."""

    name: str
    """The path as the user knows it: relative to the root, or else absolute."""
    file: Path
    """The path with links resolved, so that a link to the file stays a link."""
    data: bytes | None
    """The bytes that were read, or None if there was no file."""
    decoded: Decoded
    document: DocumentT
    is_deleted: bool = False
    """Set it to have the file itself removed."""
    cuts_only_ours: bool = False
    """Whether all that is removed is known to be text that we wrote, and so holds no secret."""
    folders: tuple[Path, ...] = ()
    """The folders that we made for a file that is deleted, innermost first."""

    @property
    def is_changed(self) -> bool:
        return self.data is not None if self.is_deleted else self.document.text != self.decoded.exact

    @contextmanager
    def editing(self) -> Iterator[DocumentT]:
        """Yield the document. A value of the wrong shape becomes an error that names the file."""
        try:
            yield self.document
        except Malformed as error:
            raise unusable(self.name, str(error)) from None


def open_configuration(
    path: str | Path, kind: type[DocumentT], root: Path | None = None
) -> Configuration[DocumentT]:
    """With a `root`, `path` is a project's file and must not lead out of it. A missing file reads as empty."""
    name, file = str(path), Path(os.path.realpath(root / path if root else path))
    if root and not file.is_relative_to(root):
        raise unusable(name, "it links out of the root")
    if root and ".git" in file.relative_to(root).parts:
        raise unusable(name, "it links into git's own folder")
    data = _read(name, file)
    decoded = decode(data or b"")
    if decoded is None or not decoded.can_be_written_back:
        raise unusable(name, "it is not text, or its encoding is damaged")
    try:
        return Configuration(name, file, data, decoded, kind(decoded.exact))
    except Malformed as error:
        raise unusable(name, str(error)) from None


def project_configuration(client: Client, root: Path) -> Configuration[EditableDocument]:
    if client.project_file is None:
        raise WidereadError(Cause.INVALID_ARGUMENT, f"{client.title} has no configuration for a project.")
    return open_configuration(client.project_file, _kind_for(client), root)


def user_configuration(client: Client, environ: Mapping[str, str]) -> Configuration[EditableDocument]:
    return open_configuration(client.user_file(environ), _kind_for(client))


def servers_in(client: Client, configuration: Configuration[EditableDocument]) -> dict[str, Any]:
    """Return the file's server entries by name. They may hold secrets."""
    servers = configuration.document.value.get(client.key, {})
    if not isinstance(servers, dict):
        raise unusable(configuration.name, f"{client.key} is not a set of named entries")
    return servers


def wideread_entry(client: Client, configuration: Configuration[EditableDocument]) -> dict[str, Any] | None:
    entry = servers_in(client, configuration).get(OUR_NAME)
    if not isinstance(entry, dict | None):
        raise unusable(configuration.name, f"{client.key}.{OUR_NAME} is not a server's entry")
    return entry


def configured_servers(
    root: Path, notes: list[str] | None = None, catalog: Mapping[str, Server] = MappingProxyType({})
) -> dict[str, list[str]]:
    """For each server's name in the project's files, the clients that have it. A bad file goes in `notes`.

    A server of the `catalog` is also given by its id, whatever its entry is named.
    """
    found: dict[str, list[str]] = {}
    for client in CLIENTS.values():
        try:
            entries = servers_in(client, project_configuration(client, root)) if client.project_file else {}
            known = [server.id for server in catalog.values() if name_among(entries, server, catalog)]
            for name in dict.fromkeys([*entries, *known]):
                found.setdefault(name, []).append(client.name)
        except WidereadError as error:
            if notes is not None:
                notes.append(error.message)
    return found


def unusable(name: str, why: str) -> WidereadError:
    message = f"Cannot use {name}: {why}. It was left as it is."
    return WidereadError(Cause.INVALID_TARGET, message, details={"path": name})


def _kind_for(client: Client) -> type[EditableDocument]:
    return TomlDocument if client.is_toml else JsonDocument


def _read(name: str, file: Path) -> bytes | None:
    try:
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            raise unusable(name, "it is not a regular file")
        if status.st_size > _MAX_BYTES:
            raise unusable(name, f"it has more than {_MAX_BYTES:,} bytes")
        return file.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unusable(name, (error.strerror or "it cannot be read").lower()) from None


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
