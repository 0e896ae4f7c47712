"""Reading a chat completion, whether it comes as server-sent events or as one JSON object."""

import json
import re
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from wideread.domain.text import valid_unicode
from wideread.models.interface import count_given

# Code, edits and citations may quote the tags, so each is matched whole and passed over.
_LANDMARK = re.compile(
    r"""
      ^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n .*? (?:^[ \t>]*+(?P=fence)[`~]*+[ \t\r]*+$|\Z)
    | ^[ \t]*+(?:/old/|\\new\\) .*? (?://\s*'end:'|\Z)
    | <cite\s .*? (?:</cite>|\Z)
    | `[^`\n]++`
    | (?P<opening>(?:\A\s*+|^)<think>)
    | (?P<mention><think>)
    | (?P<closing>(?:^|(?<=[.!?]))</think>\s*+)
    """,
    re.M | re.S | re.X,
)
_CLOSING = re.compile(r"""(?<![`"'])</think>\s*|</think>(?![`"'])\s*""")


@dataclass
class Completion:
    """A chat completion, gathered from its chunks."""

    finish: str | None = None
    error: object = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_tokens: int | None = None
    _pieces: list[str] = field(default_factory=list)
    _has_thoughts_apart: bool = False

    def answer(self) -> str:
        text = valid_unicode("".join(self._pieces))
        return _without_thoughts(text, may_start_in_thought=not self._has_thoughts_apart)

    def add(self, chunk: Any) -> None:
        """Take in a chunk. One of another shape raises whichever built-in error it leads to."""
        choice = (chunk.get("choices") or [{}])[0]
        self.error = chunk if chunk.get("object") == "error" else chunk.get("error") or choice.get("error")
        self.finish = str(choice.get("finish_reason") or "") or self.finish
        self._add_message(choice.get("delta") or choice.get("message") or {})
        usage = chunk.get("usage") or {}
        self.input_tokens = _input_in(usage) or self.input_tokens
        self.output_tokens = count_in(usage, "completion_tokens") or self.output_tokens
        if (cached := _cached_in(usage)) is not None:
            self.cached_tokens = cached

    def _add_message(self, message: Any) -> None:
        if message.get("reasoning") or message.get("reasoning_content"):
            self._has_thoughts_apart = True
        if content := message.get("content"):
            if not isinstance(content, str):
                raise TypeError("The content is not text.")
            self._pieces.append(content)


def count_in(parent: Any, key: str) -> int | None:
    return count_given(parent, key) or None


def _input_in(usage: Any) -> int:
    """Anthropic counts cached input apart. If a proxy passes that on, the prompt would seem to have been cut."""
    counted = count_in(usage, "prompt_tokens") or 0
    read, written = (count_in(usage, f"cache_{kind}_input_tokens") or 0 for kind in ("read", "creation"))
    return counted + read + written if counted < read + written else counted


def _cached_in(usage: Any) -> int | None:
    """The second name is DeepSeek's, and the third is Anthropic's, which some proxies pass on."""
    details = usage.get("prompt_tokens_details") if isinstance(usage, dict) else None
    counts = (
        count_given(details, "cached_tokens"),
        count_given(usage, "prompt_cache_hit_tokens"),
        count_given(usage, "cache_read_input_tokens"),
    )
    return next((count for count in counts if count is not None), None)


async def read_completion(body: AsyncIterator[bytes]) -> Completion:
    """Read a stream or one object, telling which by the body alone, as proxies get the content type wrong."""
    completion, other_lines, is_stream = Completion(), bytearray(), False
    async for line in _lines(body):
        name, _, value = line.partition(b":")
        if name != b"data":
            # A line with no name is a comment, sent to keep the connection open.
            other_lines += line if name.strip() else b""
            continue
        is_stream = True
        if value.strip() == b"[DONE]":
            break
        if event := _event(value, is_whole=line.endswith(b"\n")):
            completion.add(event)
        if completion.error:
            break
    return completion if is_stream or not other_lines else _from_object(json.loads(other_lines))


def _event(value: bytes, *, is_whole: bool) -> Any:
    try:
        return json.loads(value.decode(errors="replace")) if value.strip() else None
    except ValueError:
        if is_whole:
            raise
        return None


def _from_object(reply: Any) -> Completion:
    completion = Completion()
    completion.add(reply)
    if not completion.error and "choices" not in reply:
        raise ValueError("The reply is not a chat completion.")
    return completion


async def _lines(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield lines with their endings. The HTTP library's lines also end at U+2028, which JSON may hold unescaped."""
    unfinished = bytearray()
    async for piece in body:
        *finished, rest = piece.split(b"\n")
        for ending in finished:
            yield bytes(unfinished) + ending + b"\n"
            unfinished.clear()
        unfinished += rest
    yield bytes(unfinished)


def _without_thoughts(text: str, *, may_start_in_thought: bool) -> str:
    """Drop the `<think>` blocks. A reply starts in one if the chat template put the opening tag in the prompt."""
    kept: list[str] = []
    start = at = 0
    while found := _LANDMARK.search(text, at):
        at = found.end()
        if found["opening"]:
            closing = _CLOSING.search(text, at)
            if not closing:
                return "".join(kept) + text[start : found.start() if _starts_a_thought(found) else None]
            kept.append(text[start : found.start()])
            start = at = closing.end()
        elif found["closing"] and may_start_in_thought:
            start = at
        if found["opening"] or found["mention"] or found["closing"]:
            may_start_in_thought = False
    return "".join(kept) + text[start:]


def _starts_a_thought(unclosed: re.Match[str]) -> bool:
    """Further down, a sentence about the tag may happen to begin a line."""
    return unclosed.start() == 0 or unclosed.string.startswith(("\n", "\r"), unclosed.end())
