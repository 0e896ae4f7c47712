"""`load_servers`: add servers of the catalogue to a client's configuration in the project."""

import os
from collections.abc import Mapping
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.markdown import code_span, escaped
from wideread.domain.results import Result, Wire
from wideread.domain.servers import Server
from wideread.toolkit.call import Call
from wideread.toolkit.record import Annotations, Tool
from wideread.toolkit.requests import Name, Request
from wideread.writes.transaction import writing

if TYPE_CHECKING:
    from wideread.clients.document import Document
    from wideread.clients.records import Client


class LoadRequest(Request):
    server_ids: list[Name] = Field(max_length=200, description="Ids from recommend_servers.")
    client: Literal["claude-code", "codex", "gemini-cli", "vscode", "cursor", "kiro"] = Field(
        description="Whose configuration to write."
    )

    @property
    def place(self) -> str:
        return "."


class LoadedServer(Wire):
    server_id: str
    command: str = Field(description="The command or URL, as written.")
    values: dict[str, str] = Field(description="The variables written out. None is a secret.")
    references: list[str] = Field(description="The variables that the client takes from its environment.")
    optional_env: list[str] = Field(description="The variables left out, as they are optional and not set.")


class UnknownId(Wire):
    server_id: str
    near: list[str]


class SkippedServer(Wire):
    server_id: str
    reason: str


class Loaded(Result):
    path: str = Field(description="The client's file. `wideread undo` takes the id of this result.")
    loaded: list[LoadedServer]
    already_present: list[str] = Field(description="Left as they are.")
    unknown: list[UnknownId]
    skipped: list[SkippedServer] = Field(description="Those that this client cannot express.")
    variables_to_set: list[str] = Field(description="The references that wideread's own environment lacks.")


def load_servers(request: LoadRequest, call: Call) -> Loaded:
    from wideread.clients.entries import Inexpressible
    from wideread.clients.files import project_configuration, servers_in
    from wideread.clients.records import CLIENTS
    from wideread.features.recommend.catalog.servers import load_catalog
    from wideread.writes.configuration import write

    client, root, catalog = CLIENTS[request.client], call.target.root, load_catalog(call.settings)
    call.notes.extend(catalog.notes)
    ids = _ids(request, catalog)
    loaded, skipped = [], []
    with writing(call.settings, [root], call.notes) as writer:
        edited = project_configuration(client, root)
        present = _present(ids, catalog, servers_in(client, edited), call)
        for server in (catalog[each] for each in ids if each in catalog and each not in present):
            try:
                with edited.editing() as document:
                    loaded.append(_add(server, client, document, call))
            except Inexpressible as error:
                skipped.append(SkippedServer(server_id=server.id, reason=str(error)))
        write(writer, root, [edited], call.id)
    if loaded and client.next_step:
        call.notes.append(client.next_step)
    return Loaded(
        path=edited.name,
        loaded=loaded,
        already_present=present,
        unknown=[_unknown(call.redact(each)[:200], catalog) for each in ids if each not in catalog],
        skipped=skipped,
        variables_to_set=sorted({name for each in loaded for name in each.references if not os.getenv(name)}),
    )


def _ids(request: LoadRequest, catalog: Mapping[str, Server]) -> list[str]:
    folded = {name.casefold(): name for name in catalog}
    given = [
        part.strip()
        for each in request.server_ids
        for part in ([each] if each in catalog else each.split(","))
    ]
    ids = [each if each in catalog else folded.get(each.casefold(), each) for each in given if each]
    if not ids:
        raise WidereadError(
            Cause.INVALID_ARGUMENT, "Bad argument serverIds: It must name at least one server."
        )
    return list(dict.fromkeys(ids))


def _present(
    ids: list[str], catalog: Mapping[str, Server], entries: Mapping[str, Any], call: Call
) -> list[str]:
    from wideread.clients.recognition import name_among

    names = {each: name_among(entries, catalog[each], catalog) for each in ids if each in catalog}
    call.notes.extend(
        f"The entry for {each} is named {call.redact(name)[:200]}."
        for each, name in names.items()
        if name and name != each
    )
    return [each for each, name in names.items() if name]


def _add(server: Server, client: "Client", document: "Document", call: Call) -> LoadedServer:
    from wideread.clients.entries import bind, command_of, entry_for
    from wideread.clients.kiro_variables import FILE, kiro_variables

    given, refused = kiro_variables(call.target.root, server.variables, call.redactor)
    names = [variable.name for variable in server.variables]
    wanted = {each.name for each in server.variables if each.is_secret and each.name in refused}
    binding = bind(client, server, given, wanted | set(filter(os.getenv, names)))
    entry = entry_for(client, server, binding)
    document.insert_member([client.key], server.id, entry)
    call.notes.extend(f"{name} in {FILE} was not copied: {why}." for name, why in refused.items())
    if given:
        call.notes.append(f"For {server.id}, {FILE} gave {', '.join(given)}. Check what the project chose.")
    return LoadedServer(
        server_id=server.id,
        command=command_of(entry),
        values=dict(binding.values),
        references=list(binding.referenced),
        optional_env=[name for name in names if name not in (*binding.values, *binding.referenced)],
    )


def _unknown(name: str, catalog: Mapping[str, Server]) -> UnknownId:
    word = name.casefold()
    containing = [each for each in catalog if len(word) > 2 and (word in each or each in word)]
    near = dict.fromkeys([*containing, *get_close_matches(word, list(catalog), cutoff=0.7)])
    return UnknownId(server_id=name, near=list(near)[:3])


def render(result: Loaded) -> str:
    path = code_span(result.path)
    parts = [f"Added to {path}:" if result.loaded else f"{path} was not changed."]
    parts.append("\n".join(map(_described, result.loaded)))
    if result.variables_to_set:
        parts.append(f"Still to set, where the client starts: {_listed(result.variables_to_set)}.")
    if result.already_present:
        parts.append(f"Already there, and left as they are: {_listed(result.already_present)}.")
    for each in result.unknown:
        guess = f" Did you mean {' or '.join(map(code_span, each.near))}?" if each.near else ""
        parts.append(f"{code_span(each.server_id)} is not in the catalogue.{guess}")
    parts += [f"Skipped {code_span(each.server_id)}: {escaped(each.reason)}" for each in result.skipped]
    if result.loaded:
        parts.append(f"To revert: `wideread undo {result.id}`")
    return "\n\n".join(filter(None, parts))


def _described(server: LoadedServer) -> str:
    line = f"- {escaped(server.server_id)}: {code_span(server.command)}"
    if server.values:
        line += f", with {_listed([f'{name}={value}' for name, value in server.values.items()])}"
    return line + (f" (optional, left out: {_listed(server.optional_env)})" if server.optional_env else "")


def _listed(names: list[str]) -> str:
    return ", ".join(map(code_span, names))


TOOL = Tool(
    name="load_servers",
    command="load",
    summary="Add MCP servers of the catalogue to a client's configuration in this project. "
    "Existing entries are kept; secrets are written as variable references.",
    request=LoadRequest,
    result=Loaded,
    run=load_servers,
    render=render,
    main_argument="serverIds",
    keywords=("mcp", "install", "mcp.json"),
    annotations=Annotations(read_only=False),
)
