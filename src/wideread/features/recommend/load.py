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
from wideread.toolkit.requests import Request, ShortText
from wideread.writes.transaction import writing

if TYPE_CHECKING:
    from wideread.clients.document import EditableDocument
    from wideread.clients.records import Client


class LoadRequest(Request):
    """The arguments of `load_servers`."""

    server_ids: list[ShortText] = Field(max_length=200, description="Ids from recommend_servers.")
    client: Literal["claude-code", "codex", "gemini-cli", "vscode", "cursor", "kiro"] = Field(
        description="Whose configuration to write."
    )

    @property
    def place(self) -> str:
        return "."


class LoadedServer(Wire):
    """A server that was added to the client's file."""

    server_id: str
    command: str = Field(description="The command or URL, as written.")
    values: dict[str, str] = Field(description="The variables written out. None is a secret.")
    references: list[str] = Field(description="The variables that the client takes from its environment.")
    optional_env: list[str] = Field(description="The variables left out, as they are optional and not set.")


class UnknownId(Wire):
    """An id that is not in the catalogue, with those that resemble it."""

    server_id: str
    near: list[str]


class SkippedServer(Wire):
    """A server that could not be added, and why."""

    server_id: str
    reason: str


class LoadResult(Result):
    """The result of `load_servers`."""

    path: str = Field(description="The client's file. `wideread undo` takes the id of this result.")
    loaded: list[LoadedServer]
    already_present: list[str] = Field(description="Left as they are.")
    unknown: list[UnknownId]
    skipped: list[SkippedServer] = Field(description="Those that this client cannot express.")
    variables_to_set: list[str] = Field(description="The references that wideread's own environment lacks.")


def load_servers(request: LoadRequest, call: Call) -> LoadResult:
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
        for server in (catalog[name] for name in ids if name in catalog and name not in present):
            try:
                with edited.editing() as document:
                    loaded.append(_add(server, client, document, call))
            except Inexpressible as error:
                skipped.append(SkippedServer(server_id=server.id, reason=str(error)))
        write(writer, root, [edited], call.id)
    if loaded and client.next_step:
        call.notes.append(client.next_step)
    return LoadResult(
        path=edited.name,
        loaded=loaded,
        already_present=present,
        unknown=[_unknown(call.redact(name)[:200], catalog) for name in ids if name not in catalog],
        skipped=skipped,
        variables_to_set=sorted(
            {name for added in loaded for name in added.references if not os.getenv(name)}
        ),
    )


def _ids(request: LoadRequest, catalog: Mapping[str, Server]) -> list[str]:
    folded = {name.casefold(): name for name in catalog}
    given = [
        part.strip()
        for written in request.server_ids
        for part in ([written] if written in catalog else written.split(","))
    ]
    ids = [name if name in catalog else folded.get(name.casefold(), name) for name in given if name]
    if not ids:
        raise WidereadError(
            Cause.INVALID_ARGUMENT, "Bad argument serverIds: It must name at least one server."
        )
    return list(dict.fromkeys(ids))


def _present(
    ids: list[str], catalog: Mapping[str, Server], entries: Mapping[str, Any], call: Call
) -> list[str]:
    from wideread.clients.files import name_among

    names = {id_: name_among(entries, catalog[id_], catalog) for id_ in ids if id_ in catalog}
    call.notes.extend(
        f"The entry for {id_} is named {call.redact(name)[:200]}."
        for id_, name in names.items()
        if name and name != id_
    )
    return [id_ for id_, name in names.items() if name]


def _add(server: Server, client: "Client", document: "EditableDocument", call: Call) -> LoadedServer:
    from wideread.clients.entries import bind, command_of, entry_for
    from wideread.clients.kiro_variables import FILE, kiro_variables

    given, refused = kiro_variables(call.target.root, server.variables, call.redactor)
    names = [variable.name for variable in server.variables]
    wanted = {
        variable.name for variable in server.variables if variable.is_secret and variable.name in refused
    }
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
    containing = [known for known in catalog if len(word) > 2 and (word in known or known in word)]
    near = dict.fromkeys([*containing, *get_close_matches(word, list(catalog), cutoff=0.7)])
    return UnknownId(server_id=name, near=list(near)[:3])


def render(result: LoadResult) -> str:
    path = code_span(result.path)
    parts = [f"Added to {path}:" if result.loaded else f"{path} was not changed."]
    parts.append("\n".join(map(_described, result.loaded)))
    if result.variables_to_set:
        parts.append(f"Still to set, where the client starts: {_listed(result.variables_to_set)}.")
    if result.already_present:
        parts.append(f"Already there, and left as they are: {_listed(result.already_present)}.")
    for unknown in result.unknown:
        guess = f" Did you mean {' or '.join(map(code_span, unknown.near))}?" if unknown.near else ""
        parts.append(f"{code_span(unknown.server_id)} is not in the catalogue.{guess}")
    parts += [
        f"Skipped {code_span(skipped.server_id)}: {escaped(skipped.reason)}" for skipped in result.skipped
    ]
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
    result=LoadResult,
    run=load_servers,
    render=render,
    main_argument="serverIds",
    keywords=("mcp", "install", "mcp.json"),
    annotations=Annotations(read_only=False),
)
