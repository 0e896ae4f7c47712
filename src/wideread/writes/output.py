"""The file that a user names with `-o`."""

import os
import secrets
import shutil
from pathlib import Path

from wideread.domain.errors import Cause, WidereadError
from wideread.writes.drafts import ignored_draft


def write_output(name: str, data: bytes) -> None:
    """Write the file of `-o` wholly or not at all. A link is replaced, as a project could have planted it."""
    file = Path(name)
    try:
        if Path(os.path.abspath(file)).is_relative_to("/dev") and file.exists() and not file.is_file():
            file.write_bytes(data)
            return
        with ignored_draft(file.parent / f".wideread-{secrets.token_hex(6)}.tmp", 0o666) as (draft, stream):
            if file.is_file() and not file.is_symlink():
                shutil.copymode(file, draft)
            with stream:
                stream.write(data)
            draft.replace(file)
    except OSError as error:
        raise WidereadError(Cause.WRITE_FAILED, f"Cannot write {name}: {error.strerror}.") from None
