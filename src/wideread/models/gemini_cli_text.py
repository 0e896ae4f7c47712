"""The text that passes through the Gemini CLI: escaping a prompt, reading the output, and noticing a cut reply."""

import re
from dataclasses import dataclass
from typing import Any

from wideread.formats.json import values_in
from wideread.formats.tables import table
from wideread.models.interface import count_given, total_of

END_MARKER = "[[END OF REPLY]]"
END_REQUEST = f"Call no tool. When your reply is complete, add one last line that holds only {END_MARKER}"

# As far as the CLI reads after an `@`.
_MENTION = re.compile(
    r"""(?<!\\)@(?>(?:"[^"\r\n]*"|\\[^\r\n]|[^ \t\r\n,;!?()\[\]{}."'`]|\.(?=[^ \t\r\n]))+)"""
)
# The CLI reads only within its own folders. The working one is empty and the rest have a random name.
_LEADS_TO_ITS_FOLDERS = re.compile(r'^@"?\.|\.\.|/proc/')
_NOT_A_COMMAND = "The request follows.\n\n"

_OUTPUT_LIMITS = (8_192, 16_384, 32_768, 65_536)
_OPENING = re.compile(r"^[ \t]*(?:(?P<fence>`{3,})[^`\n]*$|<(?P<tag>[a-z_]+)(?: [^<>\n]*)?(?<!/)>)", re.M)
_DANGLING = re.compile(r"(?:[,(\[{]|\s(?:a|an|the|and|or|but|of|because|which)|</?[a-z_]+)\Z")
_UNFINISHED_SENTENCE = re.compile(r"[^\W\d_].* [^\W\d_]+")
_LONG_REPLY = 1_000

_LINE_OF_JSON = re.compile(r"^\{", re.M)
_MAX_MALFORMED = 50


@dataclass(frozen=True)
class Escaped:
    """A prompt with a backslash before each `@path` that would resolve, as one makes the CLI respace every `@`."""

    original: str
    text: str
    mentions: dict[str, str]
    """The original of each escaped mention. The CLI does not remove the backslash."""

    @classmethod
    def of(cls, original: str) -> "Escaped":
        mentions = {}

        def escape(found: re.Match[str]) -> str:
            if not _LEADS_TO_ITS_FOLDERS.search(found[0].replace("\\", "")):
                return found[0]
            escaped = re.sub(r"(?<!\\)@", r"\\@", found[0])
            mentions[escaped] = found[0]
            return escaped

        preface = _NOT_A_COMMAND if re.match(r"\s*/", original) else ""
        return cls(original, preface + _MENTION.sub(escape, original), mentions)

    def restore(self, reply: str) -> str:
        """Undo the escapes in a reply, so that what the model quotes matches the files."""
        for escaped in sorted(self.mentions, key=len, reverse=True):
            if escaped in reply and escaped not in self.original:
                reply = reply.replace(escaped, self.mentions[escaped])
        return reply


def without_end_marker(reply: str) -> tuple[str, bool]:
    """Return the reply without its end marker, and whether it had one."""
    before, marker, after = reply.rpartition(END_MARKER)
    return (before.rstrip(), True) if marker and not after.strip() else (reply, False)


def looks_cut_off(reply: str, output_tokens: int | None) -> bool:
    """The CLI calls a reply that hit the output limit a success, and a model may just forget the marker."""
    if any(abs((output_tokens or 0) - limit) <= limit / 100 for limit in _OUTPUT_LIMITS):
        return True
    last_line = reply.rstrip().rpartition("\n")[2]
    if len(reply) > _LONG_REPLY and _UNFINISHED_SENTENCE.fullmatch(last_line):
        return True
    return bool(_DANGLING.search(last_line)) or _ends_inside_a_block(reply)


def _ends_inside_a_block(reply: str) -> bool:
    position = 0
    while opening := _OPENING.search(reply, position):
        closing = rf"^[ \t]*{opening['fence']}`*\s*$" if opening["fence"] else f"</{opening['tag']}>"
        if not (found := re.compile(closing, re.M).search(reply, opening.end())):
            return True
        position = found.end()
    return False


@dataclass(frozen=True)
class Output:
    """What the CLI printed, in its `json` or its `stream-json` format."""

    text: str
    finished: bool
    error: dict[str, Any] | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    sent_nothing: bool = False


def parse(stdout: str) -> Output:
    objects = objects_in(stdout, _LINE_OF_JSON)
    whole = next(
        (found for found in objects if "type" not in found and {"response", "error"} & {*found}), None
    )
    return _from_events(objects) if whole is None else _from_object(whole)


def objects_in(text: str, start: re.Pattern[str]) -> list[dict[str, Any]]:
    """Return the JSON objects that begin where `start` matches, among other text."""
    return [found.value for found in values_in(text, start, _MAX_MALFORMED)]


def _from_object(whole: dict[str, Any]) -> Output:
    response, models = whole.get("response"), table(whole, "stats").get("models")
    tokens = [table(model, "tokens") for model in table(models).values()]
    return Output(
        text=response if isinstance(response, str) else "",
        finished=isinstance(response, str),
        error=_error(whole["error"]) if whole.get("error") else None,
        input_tokens=sum(_count(counts, "prompt") for counts in tokens),
        output_tokens=sum(_count(counts, "candidates") + _count(counts, "thoughts") for counts in tokens),
        cached_tokens=total_of(count_given(counts, "cached") for counts in tokens),
        sent_nothing=models == {},
    )


def _from_events(events: list[dict[str, Any]]) -> Output:
    pieces = [event.get("content") for event in events if event.get("role") == "assistant"]
    result, complaint = _last(events, "result"), _last(events, "error")
    stats = table(result, "stats")
    # An error with no detail in the result is what the other format calls an invalid stream.
    error = result.get("error") or {"type": "INVALID_STREAM", "message": complaint.get("message", "")}
    return Output(
        text="".join(piece for piece in pieces if isinstance(piece, str)),
        finished=bool(result),
        error=_error(error) if result.get("status") == "error" else None,
        input_tokens=_count(stats, "input_tokens"),
        output_tokens=max(
            _count(stats, "output_tokens"),
            # Thinking is counted only in the total.
            _count(stats, "total_tokens") - _count(stats, "input_tokens"),
        ),
        cached_tokens=count_given(stats, "cached"),
        sent_nothing=stats.get("models") == {},
    )


def _last(events: list[dict[str, Any]], kind: str) -> dict[str, Any]:
    return next((event for event in reversed(events) if event.get("type") == kind), {})


def _error(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"message": str(value)}


def _count(counts: dict[str, Any], key: str) -> int:
    value = counts.get(key)
    return value if isinstance(value, int) and value > 0 else 0
