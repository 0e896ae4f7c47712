"""The copies of packages that are installed inside the root. Nothing is imported or run."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from wideread.domain.progress import Progress
from wideread.features.dependencies.packages.model import Ecosystem, Package, canonical_name
from wideread.features.dependencies.use.installed import layouts
from wideread.features.dependencies.use.installed.disk import Disk
from wideread.features.dependencies.use.installed.layouts import Copy
from wideread.features.dependencies.versions import compare
from wideread.workspace.snapshot import Snapshot

_READERS = {
    Ecosystem.NPM: layouts.node_modules,
    Ecosystem.PYPI: layouts.python_packages,
    Ecosystem.CRATES: layouts.crates,
    Ecosystem.GO: layouts.go_modules,
    Ecosystem.PACKAGIST: layouts.composer_packages,
    Ecosystem.RUBYGEMS: layouts.gems,
}


class Installed:
    """Finds the installed copies of packages, reading each folder once."""

    def __init__(self, snapshot: Snapshot, progress: Progress) -> None:
        self.disk, self._progress = Disk(snapshot), progress
        self._read: dict[tuple[Ecosystem, str], dict[str, list[Copy]]] = {}

    def copy_of(self, *uses: Package) -> Copy | None:
        """Return the copy of this very version. One of another version is left over from an older install."""
        return next((copy for use in uses for copy in self.versions_of(use) if _is_version(copy, use)), None)

    def versions_of(self, package: Package) -> Iterator[Copy]:
        """Yield the package's copies of any version: those beside its file, and then those further up."""
        for folder in PurePosixPath(package.file).parents if package.ecosystem in _READERS else ():
            yield from self._in(package.ecosystem, str(folder)).get(package.key[1], ())

    def _in(self, ecosystem: Ecosystem, folder: str) -> dict[str, list[Copy]]:
        if (ecosystem, folder) not in self._read:
            copies = self._read[ecosystem, folder] = defaultdict(list)
            for copy in _READERS[ecosystem](self.disk, folder):
                self._progress.check()
                copies[canonical_name(ecosystem, copy.name)].append(copy)
        return self._read[ecosystem, folder]


def _is_version(copy: Copy, package: Package) -> bool:
    if package.version is None or copy.version.removeprefix("v") == package.version.removeprefix("v"):
        return True
    return compare(package.ecosystem, copy.version, package.version) == 0
