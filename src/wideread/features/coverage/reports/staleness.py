"""Whether the code has changed since it was measured."""

import os
from collections.abc import Mapping
from pathlib import Path

from wideread.domain.text import counted, some_of
from wideread.features.coverage.reports.model import Coverage
from wideread.workspace.snapshot import Snapshot

# A checkout or a copy writes its files in no particular order.
_SLACK_SECONDS = 2


def note_staleness(coverage: Coverage, measured: Mapping[str, list[str]], snapshot: Snapshot) -> None:
    """Warn of files that changed after they were measured. `measured` has each report's files."""
    root, stale = snapshot.target.root, set()
    for report, paths in measured.items():
        written = _modified(root / report) + _SLACK_SECONDS
        if newer := sorted(
            path for path in paths if path in coverage.files and _modified(root / path) > written
        ):
            stale.update(newer)
            coverage.warnings.append(
                f"{report} is older than {counted(len(newer), 'file')} that it measures ({some_of(newer)}), "
                "so its lines may have moved. Run the tests again."
            )
    # A report that was copied or checked out has a new date, whatever its age.
    shorter = [
        path
        for path, file in coverage.files.items()
        if path not in stale and file.lines.last > len(snapshot.load(path).lines) + 1
    ]
    if shorter:
        coverage.warnings.append(
            f"Lines past the end of {counted(len(shorter), 'file')} are measured ({some_of(shorter)}), "
            "so the report is of another version of the code."
        )
    coverage.stale = sorted({*stale, *shorter})


def _modified(path: Path) -> float:
    try:
        return os.lstat(path).st_mtime
    except OSError:
        return 0
