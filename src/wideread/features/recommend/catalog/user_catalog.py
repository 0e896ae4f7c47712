"""Reading the servers of a user's `master-servers.json`, and working out what calls for each."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError, field_validator

from wideread.domain.decode import decode
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.servers import Server
from wideread.domain.text import valid_unicode
from wideread.features.recommend.catalog.user_secrets import Variables
from wideread.redaction.redactor import Redactor

_MAX_BYTES = 16 * 1024 * 1024
_PACKAGING = frozenset("mcp server servers awslabs modelcontextprotocol official tool tools".split())
_AMAZON = frozenset({"aws", "amazon", "awslabs"})
# Nearly every design has these words, so a name made only of them signals nothing.
_GENERIC = frozenset(
    """account admin ai amazon analysis analytics and api app application auth authentication automation aws
    backend billing browser cache caching calendar chat cloud code compute config container containers content
    context core cost dashboard data database databases db deployment design dev developer development devops
    diagram doc docs document documentation documents email event fetch file files filesystem frontend general
    git image index infrastructure integration internal knowledge learning local location logging logs machine
    mail management map memory messaging metrics ml model monitoring my network nosql notes notification
    observability operations order other payment payments platform pricing productivity project prompt query
    queue remote report resource search security serverless service services sql storage support task test
    testing time user utilities utility web workflow""".split()
)
# No English word looks like these.
_COINED = re.compile(r".*(?:[a-z][0-9].*|db|sql|mq|ql)")


class _Entry(BaseModel):
    """A server as the user's file describes it."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    url: str = Field("", validation_alias=AliasChoices("url", "httpUrl"))
    headers: dict[str, str] = {}
    description: str = ""
    tags: list[str] = []
    category: str = ""
    signals: list[str] = []
    documentation_url: str = ""

    @field_validator("args", "env", "headers", mode="before")
    @classmethod
    def _scalars_as_text(cls, values: Any) -> Any:
        def as_text(value: Any) -> Any:
            return json.dumps(value) if isinstance(value, int | float) else value

        if isinstance(values, dict):
            return {name: as_text(value) for name, value in values.items()}
        return [as_text(value) for value in values] if isinstance(values, list) else values


def read_user_catalog(
    file: Path, known: Sequence[Server], redactor: Redactor
) -> tuple[list[Server], list[str]]:
    """The file's servers, and notes on what was changed or left out. `known` lend them signals."""
    servers: dict[str, Server] = {}
    notes = []
    try:
        for name, raw in _entries(file).items():
            server_id, entry = _id_for(name), _checked(name, raw)
            if server_id in servers:
                raise ValueError(f"two servers have the id {server_id}")
            variables = Variables(server_id, redactor)
            if variables.is_in_clear(entry.url) or variables.is_in_clear(entry.command):
                notes.append(f"Left out {server_id} of {file.name}: its URL or command holds a secret.")
                continue
            servers[server_id] = with_signals(_server(server_id, entry, variables, redactor), known)
            if server_id != name:
                notes.append(f"The server {name!r} of {file.name} has the id {server_id}.")
            if variables.withheld:
                names = ", ".join(variables.withheld)
                notes.append(f"Secrets of {server_id} in {file.name} are not used: set {names}.")
    except ValueError as error:
        raise WidereadError(
            Cause.INVALID_SETTING,
            redactor.scrub(f"Cannot read the catalogue {file}: {error}."),
            suggestion="Correct the file, or unset WIDEREAD_CATALOG.",
        ) from None
    return list(servers.values()), notes


def _entries(file: Path) -> dict[str, Any]:
    try:
        if file.exists() and not file.is_file():
            raise ValueError("it is not a file")
        with file.open("rb") as stream:
            data = stream.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise ValueError(f"it is over {_MAX_BYTES:,} bytes")
        decoded = decode(data)
        if decoded is None or not decoded.text.strip():
            raise ValueError("it is empty" if decoded else "it is binary")
        document = json.loads(decoded.text, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise ValueError(error.strerror) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    entries = document.get("mcpServers", document.get("servers")) if isinstance(document, dict) else None
    if not isinstance(entries, dict):
        raise ValueError('it has no "mcpServers" or "servers" object')
    return entries


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise ValueError(f"the key {key[:60]!r} occurs twice in one object")
        values[key] = value
    return values


def _id_for(name: str) -> str:
    """Clients build tool names from an id, and refuse spaces in it."""
    server_id = re.sub(r"[^\w.-]+", "-", name, flags=re.A).strip("-")
    if not re.search(r"[A-Za-z0-9]", server_id):
        raise ValueError(f"the id {name[:60]!r} needs an ASCII letter or digit")
    return server_id


def _checked(name: str, raw: Any) -> _Entry:
    where = f"the server {name[:60]!r}"
    if not isinstance(raw, dict):
        raise ValueError(f"{where} is not an object")
    if valid_unicode(text := json.dumps(raw, ensure_ascii=False)) != text:
        raise ValueError(f"{where} has an escape for half of a character")
    try:
        entry = _Entry.model_validate({key: value for key, value in raw.items() if value is not None})
    except ValidationError as error:
        # Pydantic's own message would quote the value, which may be a secret.
        fault = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, fault['loc']))!r} of {where}: {fault['msg']}") from None
    if bool(entry.command.strip()) == bool(entry.url):
        raise ValueError(f"{where} needs either a command or a URL")
    if entry.url and not re.fullmatch(r"https?://(?:(?!\$\{)\S)+", entry.url):
        raise ValueError(f"{where} needs an http or https URL, with no variable in it")
    if odd := [key for key in entry.env if not re.fullmatch(r"[A-Za-z_][\w.-]*", key, re.A)]:
        raise ValueError(f"{odd[0][:60]!r} of {where} is not the name of a variable")
    # A whole command line, which no client could start. A path may have spaces of its own.
    if not entry.args and re.fullmatch(r"[\w.-]+ [^\"'\\]+", entry.command):
        entry.command, *entry.args = entry.command.split()
    return entry


def _server(server_id: str, entry: _Entry, variables: Variables, redactor: Redactor) -> Server:
    for name, value in entry.env.items():
        variables.declare(name, value)
    server = Server(
        id=server_id,
        description=redactor.scrub(" ".join(entry.description.split())),
        tags=tuple(dict.fromkeys(tag.strip() for tag in (*entry.tags, entry.category) if tag.strip())),
        signals=tuple(signal.strip() for signal in entry.signals if signal.strip()),
        command=entry.command,
        args=variables.in_arguments(entry.args),
        url=entry.url,
        headers={name: variables.in_value(name, value) for name, value in entry.headers.items()},
        page=entry.documentation_url,
    )
    return replace(server, variables=tuple(variables.declared.values()))


def with_signals(server: Server, known: Sequence[Server]) -> Server:
    """Add signals from the id and tags. A server for a known technology shares its signals and need."""
    name = " ".join(word for word in _words(server.id) if word not in _PACKAGING)
    short = " ".join(word for word in name.split() if word not in _AMAZON)
    twin = _known_as(name, known) or _known_as(short, known)
    need = twin.need if twin else server.id
    if server.signals:
        return replace(server, need=need)
    if twin:
        strong, weak = [*twin.signals], [*twin.weak_signals]
    else:
        strong, weak = _from_id(short, is_amazons=bool(_AMAZON.intersection(_words(server.id))))
        strong += [short] if any(_has(other.signals, short) for other in known) else []
    for tag in server.tags:
        if not _GENERIC.issuperset(_words(tag)):
            is_certain = _COINED.fullmatch(tag.lower()) or any(_has(other.signals, tag) for other in known)
            (strong if is_certain else weak).append(tag)
    return replace(
        server,
        need=need,
        signals=tuple({signal.lower(): signal for signal in reversed(strong)}.values())[::-1],
        weak_signals=tuple(signal for signal in dict.fromkeys(weak) if not _has(strong, signal)),
    )


def _from_id(name: str, *, is_amazons: bool) -> tuple[list[str], list[str]]:
    """Return the strong and the weak signals that a server's id gives."""
    words = name.split()
    strong = [f"{vendor} {name}" for vendor in ("AWS", "Amazon")] if is_amazons and words else []
    if _GENERIC.issuperset(words):
        return strong, []
    if len(words) == 1:
        return ([*strong, name], []) if _COINED.fullmatch(name) else (strong, [name])
    # The product usually comes first, as in "kendra index".
    product = [] if words[0] in _GENERIC else words[:1]
    strong += [f"{vendor} {word}" for vendor in ("AWS", "Amazon") for word in product if is_amazons]
    return [*strong, name], product


def _known_as(name: str, known: Sequence[Server]) -> Server | None:
    """Find a known server by its id or first signal only: a server for Cognito is not one for all of AWS."""
    return next((server for server in known if _has((server.id, *server.signals[:1]), name)), None)


def _has(names: Sequence[str], name: str) -> bool:
    return "".join(_words(name)) in ("".join(_words(other)) for other in names)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())
