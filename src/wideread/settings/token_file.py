"""Reading the token that `serve --http` made. Every process does, so that it can mask the token."""

import re
from contextlib import suppress
from pathlib import Path

# A shorter one has been cut off, or could be guessed.
_TOKEN = re.compile(rb"[!-~]{32,1024}")


def token_in(file: Path) -> str | None:
    """Return None if the file is missing, cannot be read or holds anything but a token."""
    with suppress(OSError):
        if file.is_file() and (token := _TOKEN.fullmatch(file.read_bytes().strip())):
            return token[0].decode("ascii")
    return None
