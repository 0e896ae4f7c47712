"""Where a text names the technologies of a catalogue."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wideread.domain.servers import Server

# Unlike `str.lower`, it keeps every offset.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_JOINT = re.compile(r"(?<=[a-z0-9])[ _-](?=[a-z0-9])")


class Signal(NamedTuple):
    """A name that calls for a server. A weak one is also an ordinary word."""

    server_id: str
    name: str
    is_weak: bool


class Mention(NamedTuple):
    """A stretch of the text that spells one or more signals."""

    start: int
    end: int
    signals: list[Signal]


def mentions_in(text: str, servers: Iterable[Server]) -> list[Mention]:
    """Return the mentions in order. Of names that overlap, the longer holds: Azure DevOps is not Azure."""
    lowered = text.translate(_LOWER)
    spans: dict[tuple[int, int], list[Signal]] = defaultdict(list)
    for server in servers:
        for name in dict.fromkeys([*server.signals, *server.weak_signals]):
            for span in _spans(name, text, lowered):
                spans[span].append(Signal(server.id, name, name not in server.signals))
    mentions: list[Mention] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not mentions or start >= mentions[-1].end:
            mentions.append(Mention(start, end, spans[start, end]))
    return mentions


def _spans(name: str, text: str, lowered: str) -> Iterator[tuple[int, int]]:
    words = _JOINT.split(name.strip().translate(_LOWER))
    if not words[0] or words[0] not in lowered:
        return
    for found in re.finditer(r"[\s_-]?".join(map(re.escape, words)), lowered):
        start, end = found.span()
        is_versioned = text[end : end + 1].isdigit() and text[end - 1].isalpha() and end - start > 3
        if _is_a_boundary(text, start) and (_is_a_boundary(text, end) or is_versioned):
            yield start, end


def _is_a_boundary(text: str, at: int) -> bool:
    """Return True between words, or between the parts of a name such as `createRedisClient`."""
    pair = text[max(at - 1, 0) : at + 1]
    if len(pair) < 2 or not (pair.isascii() and pair.isalnum()):
        return True
    return pair[1].isupper() and (pair[0].islower() or text[at + 1 : at + 2].islower())
