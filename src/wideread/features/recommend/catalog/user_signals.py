"""What calls for a user's server, worked out from its id, tags and category."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wideread.domain.servers import Server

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
