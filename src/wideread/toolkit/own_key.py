"""A Gemini key that comes with one call, and is kept out of everything that outlives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, SecretStr, WithJsonSchema, field_validator, model_validator

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.secrets import MASK
from wideread.models.chain import takes_a_key, with_gemini_key
from wideread.models.failures import UNPAID_KEY_TERMS
from wideread.models.interface import Model
from wideread.settings import values
from wideread.toolkit.call import Call
from wideread.toolkit.requests import ShortText, Slow

# Some clients refuse the `password` format that pydantic would declare.
Key = Annotated[SecretStr, WithJsonSchema({"type": "string"})]
# A shorter one is no real key, and may be a word of the hint.
_SHORTEST_KEY = 8


class Keyed(Slow):
    """A request that can bring a Gemini key of its own."""

    temporary_ignore: list[ShortText] = Field([], description="Also leave these out (gitignore syntax).")
    gemini_api_key: Key | None = Field(
        None, description=f"For this call alone; never stored. {UNPAID_KEY_TERMS}"
    )

    @field_validator("gemini_api_key")
    @classmethod
    def _is_a_key(cls, key: SecretStr | None) -> SecretStr | None:
        try:
            return key and SecretStr(values.key(key.get_secret_value().strip()))
        except ValueError as error:
            raise ValueError(f"It must be {error}") from None

    @model_validator(mode="after")
    def _without_the_key(self) -> Self:
        """No copy of the request may hold the key in the clear."""
        if len(self.key) < _SHORTEST_KEY:
            return self
        texts = {name: value.replace(self.key, MASK) for name, value in self if isinstance(value, str)}
        return self.model_copy(update=texts)

    @property
    def key(self) -> str:
        return self.gemini_api_key.get_secret_value() if self.gemini_api_key else ""


@contextmanager
def own_key(key: str, chain: list[Model], call: Call, *, gemini_only: bool = False) -> Iterator[Call]:
    """Yield the call with `key` as its Gemini key, if a model of the chain takes one. The runner masks the key.

    With `gemini_only` the other back ends are dropped, for a tool that would open them with these settings.
    """
    takers = tuple(model.name for model in chain if key and takes_a_key(model))
    if takers:
        # What is remembered of a model's quota is kept by key.
        settings = with_gemini_key(call.first_settings, key)
        call = replace(call, first_settings=replace(settings, models=takers) if gemini_only else settings)
        if gemini_only and len(takers) < len(chain):
            call.notes.append("With geminiApiKey, only the Gemini API's models are tried.")
    elif key:
        call.notes.append("geminiApiKey was not used: the configured models do not include the Gemini API.")
    try:
        yield call
    except WidereadError as error:
        if error.cause is Cause.AUTH_INVALID and takers:
            error.suggestion = f"Check geminiApiKey. {UNPAID_KEY_TERMS}"
        raise
