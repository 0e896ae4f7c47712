"""Reading a file of settings, the user's or a project's."""

import tomllib
from pathlib import Path
from typing import Any

from wideread.domain.decode import decode
from wideread.domain.errors import Cause, WidereadError, did_you_mean
from wideread.settings.fields import PARSERS

_MAX_BYTES = 2**20


def unknown_key_note(key: str, file: object) -> str:
    return (
        f"Ignored the unknown setting {key[:40]} in {file}. {did_you_mean(key[:40], PARSERS) or ''}".strip()
    )


def read_toml(file: Path) -> dict[str, Any]:
    try:
        if not file.is_file():
            return {}
        if file.stat().st_size > _MAX_BYTES:
            raise WidereadError(
                Cause.INVALID_SETTING, f"Cannot read {file}: it is over {_MAX_BYTES:,} bytes."
            )
        if (decoded := decode(file.read_bytes())) is None:
            raise ValueError("it is not text")
        return tomllib.loads(decoded.text)
    except (OSError, ValueError, RecursionError) as error:
        raise WidereadError(Cause.INVALID_SETTING, f"Cannot read {file}: {error}") from error


def parse(key: str, value: object, source: str) -> Any:
    try:
        return PARSERS[key](value)
    except ValueError as error:
        # The value is not shown: it may be a key in the wrong place.
        raise WidereadError(Cause.INVALID_SETTING, f"Bad setting: {source} must be {error}.") from None
