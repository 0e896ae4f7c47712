"""Many projects keep `.kiro/` out of git, though the designs in it are written for an agent to read."""

from pathlib import PurePosixPath

from wideread.domain.omission import Omission
from wideread.workspace.folders import FolderRules
from wideread.workspace.scanning import scan_file
from wideread.workspace.scope import drop_secret_names
from wideread.workspace.snapshot import Snapshot
from wideread.workspace.walk import Walk


class _WalkDespiteGit(Walk):
    """A walk that ignores git's rules. Many projects keep `.kiro/`, and so their designs, out of git."""

    def _ruled_out(self, path: str, rules: FolderRules, is_folder: bool, is_file: bool) -> Omission | None:
        return super()._ruled_out(path, FolderRules(hidden=rules.hidden), is_folder, is_file)


def admit_kiro_design(snapshot: Snapshot) -> None:
    """Add the target if it is Markdown in a `.kiro` folder, and nothing but git's rules leaves it out."""
    name = snapshot.target.name
    path = PurePosixPath(name)
    if (
        snapshot.omitted.get(name) is not Omission.GITIGNORED
        or path.suffix != ".md"
        or ".kiro" not in path.parts
    ):
        return
    listing = _WalkDespiteGit(snapshot.target, snapshot.own_paths).run()
    drop_secret_names(listing)
    paths = snapshot.narrow(listing, snapshot.scope)
    scans = {file: scan_file(file, snapshot.reader, keep_generated=True) for file in paths}
    snapshot.files = {file: scan for file, scan in scans.items() if not scan.omission}
    snapshot.omitted = listing.omitted | {
        file: scan.omission for file, scan in scans.items() if scan.omission
    }
