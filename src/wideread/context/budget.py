"""How many input tokens one request may have."""

from dataclasses import dataclass
from typing import Literal

from wideread.domain.errors import Cause, WidereadError
from wideread.models.failures import next_model

Depth = Literal["surface", "moderate", "deep", "comprehensive"]

FEWEST_CODE_TOKENS = 150
# A sweep's shards are moderate too: they fit a free tier's minute, and little is repeated after a change.
_DEFAULTS: dict[str, int] = {"surface": 30_000, "moderate": 200_000, "comprehensive": 200_000}


@dataclass(frozen=True)
class Budget:
    """The depth and the number of tokens that the caller asked for."""

    depth: Depth
    asked: int | None

    def within(self, input_limit: int) -> int:
        return min(self.asked or _DEFAULTS.get(self.depth, input_limit), input_limit)

    def room_for_code(self, input_limit: int, fixed: int) -> int:
        """Return the tokens that are left for code beside the `fixed` tokens of the rest of the prompt."""
        tokens, needed = self.within(input_limit), fixed + FEWEST_CODE_TOKENS
        if tokens >= needed:
            return tokens - fixed
        if input_limit >= needed:
            message = f"A budget of {tokens:,} tokens leaves no room for code: the rest takes {fixed:,}."
            raise WidereadError(Cause.INVALID_ARGUMENT, message).advising(
                budget=f"Set budget to {needed} or more."
            )
        raise next_model(
            f"The model takes {input_limit:,} tokens a request, and this one needs at least {needed:,}.",
            "Shorten the request, or check the model's window, WIDEREAD_CONTEXT_WINDOW and WIDEREAD_TPM.",
            Cause.CONTEXT_TOO_LARGE,
        )
