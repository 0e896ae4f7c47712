"""Reading a chat completion, whether it comes as server-sent events or as one JSON object."""

import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any

from wideread.domain.text import valid_unicode
from wideread.models.openai_thoughts import without_thoughts


@dataclass
class Completion:
    finish: str | None = None
    error: object = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    _pieces: list[str] = field(default_factory=list)
    _has_thoughts_apart: bool = False

    def answer(self) -> str:
        text = valid_unicode("".join(self._pieces))
        return without_thoughts(text, may_start_in_thought=not self._has_thoughts_apart)

    def add(self, chunk: Any) -> None:
        """A chunk of another shape raises whichever built-in error it leads to."""
        choice = (chunk.get("choices") or [{}])[0]
        self.error = chunk if chunk.get("object") == "error" else chunk.get("error") or choice.get("error")
        self.finish = str(choice.get("finish_reason") or "") or self.finish
        self._add_message(choice.get("delta") or choice.get("message") or {})
        usage = chunk.get("usage") or {}
        self.input_tokens = count_in(usage, "prompt_tokens") or self.input_tokens
        self.output_tokens = count_in(usage, "completion_tokens") or self.output_tokens

    def _add_message(self, message: Any) -> None:
        if message.get("reasoning") or message.get("reasoning_content"):
            self._has_thoughts_apart = True
        if content := message.get("content"):
            if not isinstance(content, str):
                raise TypeError("The content is not text.")
            self._pieces.append(content)


def count_in(parent: Any, key: str) -> int | None:
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if type(value) is int and value > 0 else None


async def read_completion(body: AsyncIterator[bytes]) -> Completion:
    """It goes by the body alone, as proxies get the content type wrong."""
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
    """With their endings. The HTTP library's own lines also end at U+2028, which JSON may hold unescaped."""
    unfinished = bytearray()
    async for piece in body:
        *finished, rest = piece.split(b"\n")
        for ending in finished:
            yield bytes(unfinished) + ending + b"\n"
            unfinished.clear()
        unfinished += rest
    yield bytes(unfinished)
