"""The servers that a design calls for, found with no model."""

import re
import string
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from typing import NamedTuple

from wideread.domain.servers import Server
from wideread.features.recommend.catalog import products
from wideread.features.recommend.catalog.passages import DesignPassage, passages_of, without_struck_out
from wideread.features.recommend.catalog.stance import Stance, stance_of

# Unlike `str.lower`, it keeps every offset.
_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_JOINT = re.compile(r"(?<=[a-z0-9])[ _-](?=[a-z0-9])")
MOST_EVIDENCE = 3
_LONGEST_EVIDENCE = 240
# How far either side of a name is read. It keeps the work linear when a design is one long line.
_REACH = 200
_WEIGHTS = {Stance.CHOSEN: 3.0, Stance.KEPT: 2.0, Stance.USED: 1.0, Stance.REJECTED: -1.2}
_ENOUGH = 0.75
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\betc)(?:[.!]|(?<=\?))[*_)\"]*\s|<br ?/?>|。")
_COMMENT = re.compile(r"(?:^|\s)(?://|#|/?\*|--|%%)\s")
# A link to a page says nothing of what is built, and nor does the host in a Go import.
_LINK_BEFORE = re.compile(r"https?://(?:www\.|docs\.|raw\.)?$|https?://[^\s/]+/\S*$")
_PHRASE = re.compile(r"[\w§',-]+(?: [\w§',-]+){2,}[.?!]?")
_LINK_AFTER = re.compile(r"\.(?:com|org|io)/")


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


class Evidence(NamedTuple):
    """A line of the design that calls for a server."""

    line: int
    text: str


class ServerMatch(NamedTuple):
    """A server that the design calls for, and why."""

    server: Server
    reason: str
    evidence: list[Evidence]


class _WeighedMention(NamedTuple):
    """One mention of a technology: the design's stance on it, and how surely it names the product."""

    signal: Signal
    start: int
    stance: Stance
    likelihood: float
    is_code: bool

    @property
    def weight(self) -> float:
        return _WEIGHTS.get(self.stance, 0) * self.likelihood


def matches_in(design: str, servers: Mapping[str, Server]) -> list[ServerMatch]:
    """Return the servers that the design calls for, best first. A tie goes to the earlier in the catalogue."""
    readings: dict[str, list[_WeighedMention]] = defaultdict(list)
    for reading in _Reader(without_struck_out(design), servers).readings():
        readings[reading.signal.server_id].append(reading)
    scores = {name: _score(readings[name]) for name in servers}
    # One doubtful name is enough in a design that is plainly in the habit of naming products.
    is_named_freely = sum(score >= _ENOUGH for score in scores.values()) >= 2
    least = products.LIKELY if is_named_freely else _ENOUGH
    wanted = sorted((name for name in servers if scores[name] >= least), key=lambda name: -scores[name])
    return [_match(servers[name], readings[name], design) for name in wanted]


def one_for_each_need(matches: list[ServerMatch]) -> list[ServerMatch]:
    best: dict[str, ServerMatch] = {}
    for match in matches:
        best.setdefault(match.server.need or match.server.id, match)
    return list(best.values())


def evidence_at(text: str, offset: int) -> Evidence:
    start = text.rfind("\n", 0, offset) + 1
    end = text.find("\n", offset) if "\n" in text[offset:] else len(text)
    if end - start > _LONGEST_EVIDENCE:
        start = max(start, min(offset - _LONGEST_EVIDENCE // 2, end - _LONGEST_EVIDENCE))
    return Evidence(text.count("\n", 0, offset) + 1, text[start:end][:_LONGEST_EVIDENCE].strip())


def reason_for(server: Server, names: list[str]) -> str:
    named = f"The design names {', '.join(names)}. " if names else ""
    return (named + server.description).strip()


def _score(readings: list[_WeighedMention]) -> float:
    stances = {reading.stance for reading in readings if reading.likelihood}
    if Stance.LEFT in stances and not stances & {Stance.KEPT, Stance.CHOSEN}:
        return 0
    support = sum(reading.weight for reading in readings if reading.weight > 0)
    # Saying "no" twice is no stronger than saying it once.
    return support + min((reading.weight for reading in readings if reading.weight < 0), default=0)


def _match(server: Server, readings: list[_WeighedMention], design: str) -> ServerMatch:
    best = sorted(
        (reading for reading in readings if reading.weight > 0),
        key=lambda reading: (-reading.weight, reading.is_code),
    )
    evidence: dict[str, Evidence] = {}
    for reading in best[: MOST_EVIDENCE * 4]:
        found = evidence_at(design, reading.start)
        evidence.setdefault(found.text, found)
    names = list(dict.fromkeys(reading.signal.name for reading in best))[:MOST_EVIDENCE]
    return ServerMatch(server, reason_for(server, names), list(evidence.values())[:MOST_EVIDENCE])


def _is_in_sample_text(before: str, after: str) -> bool:
    """Return True inside a quoted phrase of plain words, which a user says or a program shows."""
    if before.count('"') % 2 == 0 or '"' not in after or before.rpartition('"')[0].endswith(("[", "(", "|")):
        return False
    return bool(_PHRASE.fullmatch(before.rpartition('"')[2] + "§" + after.partition('"')[0]))


class _Reader:
    """Weighs each mention of a technology in one design."""

    def __init__(self, text: str, servers: Mapping[str, Server]) -> None:
        self._text, self._servers = text, servers
        self._mentions = mentions_in(text, servers.values())
        self._is_also_a_word = cache(self._is_used_as_a_word)
        pieces, done = [], 0
        for start, end, _ in self._mentions:
            pieces += [text[done:start], "§" + "\0" * (end - start - 1)]
            done = end
        # Each name is a mark here, padded to its length.
        self._marked = "".join([*pieces, text[done:]])

    def readings(self) -> Iterator[_WeighedMention]:
        passages = passages_of(self._text)
        starts = [passage.start for passage in passages]
        for number, mentions in groupby(self._mentions, lambda mention: bisect_right(starts, mention.start)):
            doubted: set[str] = set()
            for reading in (read for one in mentions for read in self._read(one, passages[number - 1])):
                # "We considered Redis. Redis is fast." has not taken it up.
                if reading.stance is not Stance.USED or reading.signal.server_id not in doubted:
                    yield reading
                if reading.stance in (Stance.REJECTED, Stance.WEIGHED):
                    doubted.add(reading.signal.server_id)

    def _read(self, mention: Mention, passage: DesignPassage) -> Iterator[_WeighedMention]:
        before = self._marked[max(passage.start, mention.start - _REACH) : mention.start].replace("\0", "")
        after = self._marked[mention.end : min(passage.end, mention.end + _REACH)].replace("\0", "")
        if _LINK_BEFORE.search(before) or (_LINK_AFTER.match(after) and not before.endswith(".")):
            return
        is_code = passage.kind == "code" and not _COMMENT.search(before)
        is_inline_code = before.count("`") % 2 == 1 and "`" in after
        if not is_code:
            before, after = _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]
        stance = Stance.USED if is_code else stance_of(before, after)
        if _is_in_sample_text(before, after):
            stance = Stance.PASSING
        if passage.is_aside and stance not in (Stance.CHOSEN, Stance.KEPT, Stance.REJECTED):
            stance = Stance.PASSING
        written = self._text[mention.start : mention.end]
        for signal in {signal.server_id: signal for signal in reversed(mention.signals)}.values():
            if products.is_own_identifier(before, written, after):
                likelihood = products.UNLIKELY
            elif not signal.is_weak:
                # "Cloud Run" is a name, and "a cloud run" may not be.
                is_plain = " " in written and written.islower() and signal.name.istitle()
                likelihood = products.LIKELY if is_plain else products.SURE
            elif is_code or is_inline_code:
                code = before if is_code else before.rpartition("`")[2]
                likelihood = products.likelihood_in_code(code, written, after, signal.name)
            else:
                likelihood = products.likelihood_in_prose(
                    before,
                    written,
                    after,
                    signal.name,
                    self._servers[signal.server_id],
                    is_title=passage.kind == "title",
                    is_also_a_word=self._is_also_a_word(signal.name),
                )
            yield _WeighedMention(signal, mention.start, stance, likelihood, is_code)

    def _is_used_as_a_word(self, name: str) -> bool:
        plain = len(re.findall(rf"(?:[a-z]|\bA) {re.escape(name.lower())}s?[ ,]", self._text))
        return plain > 0 and plain * 2 >= self._text.count(name)
