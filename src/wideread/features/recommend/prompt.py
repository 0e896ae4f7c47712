"""A model's part in recommending servers. It can only choose from the catalogue, and must quote the design."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wideread.consult.inquiry import Consultation, Inquiry
from wideread.context.prompt import Task
from wideread.domain.errors import Cause, WidereadError
from wideread.domain.servers import Server
from wideread.domain.source import SourceFile
from wideread.domain.text import counted, some_of, valid_unicode
from wideread.features.recommend.catalog.matching import (
    MOST_EVIDENCE,
    Evidence,
    ServerMatch,
    evidence_at,
    reason_for,
)
from wideread.formats.json import values_in

_RULES = """\
The file is a software design. The `facts` block lists a catalogue of MCP servers, and those that a word \
matcher proposed. Reply with one JSON array and nothing else, the most useful server first:
[{"serverId": "an id from the catalogue", "reason": "one sentence", "evidence": ["a line copied from the design"]}]
A server is kept only if its evidence is in the design, so copy it exactly. An empty array is a good answer.
"""
_JOB = """\
Which servers would help to build this design? Keep the proposed ones that it really uses, and add any that \
were missed. Leave out what it rejects, moves away from, postpones or names only as an example. Give at most \
10, and one for each need."""
_LIST_START = re.compile(r'\[\s*\{|(?:\A|^|"recommendations":)\s*(\[)\s*\]', re.M)
_MOST_MISSES = 20
_SHORTEST_QUOTE = 8
_LONGEST_REASON = 300


class Refined(NamedTuple):
    """The matches after the model's review, and how many of its recommendations were dropped."""

    matches: list[ServerMatch]
    dropped: int


def refining_task(
    servers: Mapping[str, Server], matches: list[ServerMatch], redact: Callable[[str], str]
) -> Task:
    """Write the model's task. It holds nothing of how a server is launched, so no variable's value."""
    lines = ["Catalogue (id | need | description):"]
    lines += [
        f"{server.id} | {server.need or server.id} | {server.description}" for server in servers.values()
    ]
    lines += ["Proposed:", *(f"{match.server.id}: {match.evidence[0].text}" for match in matches)]
    return Task(_RULES, "Task", _JOB, needs_merging=False, facts=redact("\n".join(lines)))


def refine(
    inquiry: Inquiry,
    consultation: Consultation,
    design: SourceFile,
    servers: Mapping[str, Server],
    matches: list[ServerMatch],
) -> Refined:
    written = _list_in(consultation.reply)
    if written is None or consultation.shortfalls:
        inquiry.requester.forget()
        why = "; ".join(consultation.shortfalls) or "it was not a JSON list of servers"
        raise WidereadError(Cause.API_ERROR, f"Its reply could not be used: {why}.")
    matched = {match.server.id: match for match in matches}
    known = [item for item in written if str(item["serverId"]) in servers]
    checked = [_checked(item, design, servers[str(item["serverId"])], matched) for item in known]
    kept = [match for match in checked if match]
    for count, why in (
        (len(written) - len(known), "the id is not in the catalogue"),
        (len(known) - len(kept), "the evidence is not in the design"),
    ):
        if count:
            inquiry.note(f"Dropped {counted(count, 'recommendation')} by the model: {why}.")
    if written and not kept:
        inquiry.note("None of the model's recommendations held, so these are the matches alone.")
        return Refined(matches, len(written))
    if removed := sorted(matched.keys() - {match.server.id for match in kept}):
        inquiry.note(f"Matched, but left out by the model: {some_of(removed, 20)}.")
    return Refined(kept, len(written) - len(kept))


def _list_in(reply: str) -> list[dict[str, Any]] | None:
    lists = values_in(reply, _LIST_START, _MOST_MISSES, _are_recommendations)
    return next((found.value for found in lists), None)


def _are_recommendations(items: list[Any]) -> bool:
    return all(isinstance(item, dict) and "serverId" in item for item in items)


def _checked(
    written: dict[str, Any], design: SourceFile, server: Server, matched: Mapping[str, ServerMatch]
) -> ServerMatch | None:
    quotes = written.get("evidence")
    found = (_found(quote, design.text) for quote in (quotes if isinstance(quotes, list) else [quotes]))
    evidence = list({line.line: line for line in found if line}.values())[:MOST_EVIDENCE]
    if not evidence and server.id not in matched:
        return None
    reason = written.get("reason")
    reason = valid_unicode(" ".join(reason.split()))[:_LONGEST_REASON] if isinstance(reason, str) else ""
    return ServerMatch(server, reason or reason_for(server, []), evidence or matched[server.id].evidence)


def _found(quote: object, text: str) -> Evidence | None:
    if not isinstance(quote, str) or len(quote.strip()) < _SHORTEST_QUOTE:
        return None
    found = re.search(r"\s+".join(map(re.escape, quote.split())), text)
    return evidence_at(text, found.start()) if found else None
