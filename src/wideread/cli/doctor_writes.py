"""The check of `doctor` on writes that were interrupted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from wideread.cli.doctor_checks import Check
from wideread.domain.errors import WidereadError
from wideread.settings import Settings
from wideread.writes.interrupted import standing_writes


def check_writes(settings: Settings, roots: Sequence[Path]) -> Iterator[Check]:
    # A store that cannot be used has a check of its own.
    with suppress(WidereadError):
        for write in standing_writes(settings, roots):
            yield Check("Writes", "fault", write.situation(), write.remedies())
