"""The packages that a call is about, and the shape of a check's answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, TypeVar

from wideread.domain.progress import Progress
from wideread.domain.text import counted, some_of
from wideread.features.dependencies.packages.inventory import read_inventory
from wideread.features.dependencies.packages.model import Package
from wideread.features.dependencies.use.installed import Installed
from wideread.index.index import Index
from wideread.settings import Settings

T = TypeVar("T")


@dataclass
class Checked(Generic[T]):
    found: dict[Package, T] = field(default_factory=dict)
    skipped: dict[Package, str] = field(default_factory=dict)
    """What the check cannot cover by its nature, such as a private package, with the reason."""
    failed: dict[Package, str] = field(default_factory=dict)
    """What it should have covered, as when a service is down. These can be in `found` too."""
    notes: list[str] = field(default_factory=list)

    def reasons(self) -> dict[str, list[Package]]:
        grouped = defaultdict(list)
        for package, reason in (self.failed | self.skipped).items():
            grouped[reason].append(package)
        return grouped

    def left_out(self, what: str) -> Iterator[tuple[str, bool]]:
        """A sentence for each reason, and whether it tells of a failure."""
        for reason, packages in self.reasons().items():
            names = some_of(list(dict.fromkeys(package.name for package in packages)), 3)
            sentence = (
                f"No {what} were looked up for {counted(len(packages), 'package')} ({names}): {reason}."
            )
            yield sentence, packages[0] in self.failed

    def shortfall(self, check: str) -> str | None:
        """A sentence, if the check failed for any package or could cover none."""
        missed = self.failed or ({} if self.found else self.skipped)
        reasons = "; ".join(list(dict.fromkeys(missed.values()))[:3])
        return (
            f"The {check} check did not run for {counted(len(missed), 'package')}: {reasons}."
            if missed
            else None
        )


class Stock:
    """A package that may be direct, or may ship, is kept."""

    def __init__(
        self,
        index: Index,
        settings: Settings,
        progress: Progress,
        *,
        dev: bool = True,
        transitive: bool = True,
    ) -> None:
        self.index, self.progress = index, progress
        self.inventory = read_inventory(index, progress, settings.mirrors)
        self.uses = [
            each
            for each in self.inventory.packages
            if (dev or not each.dev) and (transitive or each.direct is not False)
        ]
        """One for each project that has the package."""
        self._alike: dict[object, list[Package]] = defaultdict(list)
        for each in self.uses:
            self._alike[_identity(each)].append(each)
        self.packages = sorted(map(_as_one, self._alike.values()), key=lambda each: not each.direct)
        """Each version once. Direct ones come first, in case time runs out."""

    def uses_of(self, package: Package) -> list[Package]:
        return self._alike[_identity(package)]

    @cached_property
    def installed(self) -> Installed:
        return Installed(self.index.snapshot, self.progress)

    @property
    def unread(self) -> list[str]:
        """A sentence for each reason why the packages of a file are unknown, or for there being no file."""
        files_by_cause = defaultdict(list)
        for problem in self.inventory.problems:
            files_by_cause[problem.cause.rstrip(".")].append(problem.file)
        problems = [f"{some_of(files)}: {cause}." for cause, files in files_by_cause.items()]
        if not problems and not self.inventory.files:
            return ["The target has no lockfile or manifest that can be read."]
        return problems


def _identity(package: Package) -> object:
    return package.key, package.version, package.origin, bool(package.privacy)


def _as_one(uses: list[Package]) -> Package:
    first = min(uses, key=lambda each: (bool(each.dev), not each.direct))
    if len(uses) == 1:
        return first
    return replace(
        first,
        direct=any(each.direct for each in uses) or first.direct,
        license=next((each.license for each in uses if each.license), None),
        size=next((each.size for each in uses if each.size), None),
    )
