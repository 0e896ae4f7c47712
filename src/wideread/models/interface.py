"""What the rest of wideread needs from a model."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from wideread.domain.progress import Progress
from wideread.domain.text import tokens_in


class Continuation(NamedTuple):
    """An answer that the service has paused: its text so far, and the token with which it goes on."""

    text: str
    token: bytes


@dataclass(frozen=True)
class Prompt:
    """What one request sends."""

    system: str
    user: str
    continuation: Continuation | None = None
    """Given only to a back end that has raised `Paused`."""
    breaks: tuple[int, ...] = ()
    """The offsets in `user`, in order, at which a prefix ends that a later request is likely to repeat."""

    @property
    def tokens(self) -> int:
        """An estimate of the prompt's input tokens."""
        return tokens_in(self.system) + tokens_in(self.user)


class Reported(NamedTuple):
    """The tokens that a service itself counted. None stands for a count that it did not give."""

    cached: int | None = None
    """The input tokens that it read from its cache."""
    output: int | None = None

    def plus(self, other: "Reported") -> "Reported":
        return Reported(*map(total_of, zip(self, other, strict=True)))


def count_given(counts: object, key: str) -> int | None:
    """Return a count from a service's JSON, which may be 0, or None if it holds no such count."""
    value = counts.get(key) if isinstance(counts, dict) else None
    return value if type(value) is int and value >= 0 else None


def total_of(counts: Iterable[int | None]) -> int | None:
    """Return the sum of the counts that were given, or None if none was."""
    given = [count for count in counts if count is not None]
    return sum(given) if given else None


@dataclass(frozen=True)
class Reply:
    """A model's answer, and the tokens that it cost."""

    text: str
    input_tokens: int
    output_tokens: int
    reported: Reported = field(default_factory=Reported, compare=False)

    @classmethod
    def counted(
        cls,
        prompt: Prompt,
        text: str,
        input_tokens: int | None,
        output_tokens: int | None,
        cached_tokens: int | None = None,
    ) -> "Reply":
        """Return a reply with our own estimate for whatever the service did not count."""
        reported = Reported(cached_tokens, output_tokens or None)
        return cls(text, input_tokens or prompt.tokens, output_tokens or tokens_in(text), reported)


class Window(NamedTuple):
    """A model's context window, in tokens. Input, thinking and output share `size`."""

    size: int
    output: int = 65_536

    @property
    def input_limit(self) -> int:
        return self.size - min(self.output, self.size // 4)


class Model(Protocol):
    """One model of a back end. A plugin implements this."""

    @property
    def name(self) -> str:
        """The model's name, as the user writes it in the chain."""

    @property
    def endpoint(self) -> str:
        """Tells apart two services that use the same model names. It holds no key."""

    @property
    def usual_window(self) -> Window:
        """What to assume when neither the user nor the service says."""

    def ask_window(self, progress: Progress) -> Window | None:
        """What the service says, or None if it does not. It sends no code, and is quick to give up."""

    def complete(self, prompt: Prompt, progress: Progress) -> Reply:
        """Make one request, which stops when `progress` does. Anything but a whole answer is one of `failures`."""
