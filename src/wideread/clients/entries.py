"""A server as an entry of one client's configuration."""

import re
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from wideread.clients.records import Client
from wideread.domain.servers import Server

_REFERENCE = re.compile(r"\$\{(\w+)\}")


class Inexpressible(Exception):
    """The client could only be given this entry with a value in clear text."""


@dataclass(frozen=True)
class VariableBinding:
    """The variables of a server that are written out, and those referred to. The others are left out."""

    values: Mapping[str, str] = field(default_factory=dict)
    referenced: tuple[str, ...] = ()


def bind(
    client: Client, server: Server, given: Mapping[str, str], available: Collection[str]
) -> VariableBinding:
    """`given` holds values that may be written out. `available` names variables that the user has."""
    values, referenced = {}, []
    in_command = set(_REFERENCE.findall(" ".join([*server.args, server.url])))
    for variable in server.variables:
        name = variable.name
        value = "" if variable.is_secret else given.get(name, "")
        if name not in available or (name in in_command and not client.reference):
            value = value or variable.default
        if value:
            values[name] = value
        elif variable.is_required or name in available or name in in_command:
            referenced.append(name)
    return VariableBinding(values, tuple(referenced))


def entry_for(client: Client, server: Server, binding: VariableBinding) -> dict[str, Any]:
    transport = "http" if server.url else "stdio"
    entry: dict[str, Any] = {"type": transport} if transport in client.types else {}
    if server.url:
        entry |= {"url": _spelled(server.url, client, binding), **_headers(client, server, binding)}
    else:
        arguments = [_spelled(argument, client, binding) for argument in server.args]
        entry |= {"command": server.command, "args": arguments, **_environment(client, binding)}
    return {key: value for key, value in entry.items() if value}


def command_of(entry: Mapping[str, Any]) -> str:
    """Return the URL or the command line of an entry that `entry_for` made."""
    return entry.get("url") or shlex.join([entry["command"], *entry.get("args", [])])


def _environment(client: Client, binding: VariableBinding) -> dict[str, Any]:
    if not client.reference:
        return {"env_vars": list(binding.referenced), "env": dict(binding.values)}
    references = {name: client.reference.replace("NAME", name) for name in binding.referenced}
    return {"env": {**binding.values, **references}}


def _headers(client: Client, server: Server, binding: VariableBinding) -> dict[str, Any]:
    left_out = {variable.name for variable in server.variables} - {*binding.values, *binding.referenced}
    headers = {
        name: text for name, text in server.headers.items() if left_out.isdisjoint(_REFERENCE.findall(text))
    }
    if client.reference:
        return {"headers": {name: _spelled(text, client, binding) for name, text in headers.items()}}
    fields: dict[str, Any] = {"bearer_token_env_var": "", "env_http_headers": {}, "http_headers": {}}
    for name, text in headers.items():
        is_bearer = name.lower() == "authorization" and text.startswith("Bearer ")
        found = _REFERENCE.fullmatch(text.removeprefix("Bearer ") if is_bearer else text)
        if not found or found[1] not in binding.referenced:
            fields["http_headers"][name] = _spelled(text, client, binding)
        elif is_bearer:
            fields["bearer_token_env_var"] = found[1]
        else:
            fields["env_http_headers"][name] = found[1]
    return fields


def _spelled(text: str, client: Client, binding: VariableBinding) -> str:
    def spelling(found: re.Match[str]) -> str:
        if found[1] not in binding.referenced:
            return binding.values.get(found[1], found[0])
        if not client.reference:
            raise Inexpressible(
                f"{client.title} cannot refer to {found[1]} inside an argument, URL or header."
            )
        return client.reference.replace("NAME", found[1])

    return _REFERENCE.sub(spelling, text)
