"""A Gemini key that comes with one call, and is kept out of everything that outlives it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import Field, SecretStr, WithJsonSchema, field_validator, model_validator

from wideread.domain.errors import Cause, WidereadError
from wideread.domain.secrets import MASK
from wideread.models.free_tier import UNPAID_KEY_TERMS
from wideread.redaction.redactor import Redactor
from wideread.settings import values
from wideread.toolkit.call import Call
from wideread.toolkit.requests import Name, Slow

# Some clients refuse the `password` format that pydantic would declare.
Key = Annotated[SecretStr, WithJsonSchema({"type": "string"})]
# A shorter one is no real key, and may be a word of the hint.
_SHORTEST_KEY = 8


class Keyed(Slow):
    temporary_ignore: list[Name] = Field([], description="Also leave these out (gitignore syntax).")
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
        """A queued job's subject is saved before the redactor can be told of the key."""
        if len(self.key) < _SHORTEST_KEY:
            return self
        texts = {name: value.replace(self.key, MASK) for name, value in self if isinstance(value, str)}
        return self.model_copy(update=texts)

    @property
    def key(self) -> str:
        return self.gemini_api_key.get_secret_value() if self.gemini_api_key else ""


@contextmanager
def key_masked(key: str, call: Call) -> Iterator[None]:
    """The runner knows only the configured keys, and a service may quote this one in an error."""
    if key:
        call.redactor = Redactor(call.settings.rules_dir, [*call.settings.keys, key])
    try:
        yield
    except WidereadError as error:
        if error.cause is Cause.AUTH_INVALID and key and call.settings.gemini_key == key:
            error.suggestion = f"Check geminiApiKey. {UNPAID_KEY_TERMS}"
        raise error.scrubbed(call.redactor.scrub) from None
