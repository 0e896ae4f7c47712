"""A reply as plain text: notices, then the old program's own markers, then a receipt."""

from collections.abc import Iterable
from functools import partial

from pydantic import Field

from wideread.domain.results import Receipt, Result, Wire, absent_when_none
from wideread.domain.text import counted
from wideread.toolkit.record import Tool


class Drawn(Wire):
    """A file that a reply quotes."""

    path: str


class Chunk(Wire):
    """One chunk of edits. It is an object, as the runner would page a bare text a second time."""

    key: str
    index: int
    of: int
    text: str


class TextReply(Result):
    """The result of a tool whose old program replied in plain text."""

    files: list[Drawn] = Field([], description="The files that the reply quotes.")
    reply: str = Field("", description="Markdown.")
    complete: bool = Field(True, description="If false, the reply or chunk starts by saying why.")
    chunk: Chunk | None = absent_when_none("Edits, in place of reply.")


def drawn(paths: Iterable[str]) -> list[Drawn]:
    return [Drawn(path=path) for path in dict.fromkeys(paths)]


def notice(text: str) -> str:
    return f"⚠️ {' '.join(text.split())}"


def render(result: TextReply) -> str:
    return result.chunk.text if result.chunk else result.reply


def as_text(result: TextReply) -> str:
    notices = "\n".join(map(notice, _notices(result.receipt)))
    return "\n\n".join(filter(None, [notices, render(result), _receipt_line(result)]))


def _notices(receipt: Receipt) -> list[str]:
    fallbacks = [
        f"{fallback.model} was given up, and {receipt.model} answered. {fallback.reason}"
        for fallback in receipt.fallbacks
    ]
    left_out = [f"{count:,} {reason}" for reason, count in receipt.omitted.items()]
    if receipt.files_outlined:
        left_out.insert(0, f"{receipt.files_outlined:,} sent only as an outline")
    return [*fallbacks, *receipt.notes, *([f"Files left out: {', '.join(left_out)}."] if left_out else [])]


def _receipt_line(result: TextReply) -> str:
    receipt = result.receipt
    parts = [
        receipt.model or "no model",
        "from the cache" if receipt.cached else "",
        counted(receipt.tokens_used, "token") if receipt.tokens_used else "",
        f"{counted(receipt.files_read, 'file')} read, {receipt.files_sent:,} sent",
        f"{counted(receipt.secrets_redacted, 'secret')} redacted" if receipt.secrets_redacted else "",
        f"id {result.id}",
    ]
    return f"Receipt: {' · '.join(filter(None, parts))}"


replying_tool = partial(Tool, command="", result=TextReply, render=render, text=as_text, level=3)
"""Makes the record of an old program's tool whose result is a `Reply`."""
