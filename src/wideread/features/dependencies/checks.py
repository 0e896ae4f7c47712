"""Runs the dependency checks that were asked for."""

from dataclasses import dataclass, field
from typing import Any

from wideread.features.dependencies.advisories.merging import Advisory
from wideread.features.dependencies.licenses.find import Stated, find_licences
from wideread.features.dependencies.licenses.policy import WORST_FIRST, LicenceStatus, Policy
from wideread.features.dependencies.packages.model import Declaration, Package
from wideread.features.dependencies.use.looking_up import Update, find_updates, find_vulnerable
from wideread.features.dependencies.use.stock import Checked, PackageSize, Stock, find_duplicates, measure
from wideread.features.dependencies.use.unused import find_unused
from wideread.features.dependencies.wire import Check, DependenciesRequest
from wideread.settings import Settings


@dataclass
class Outcome:
    """What the checks found. In each list, the item that matters most comes first."""

    stock: Stock
    coverage: dict[Check, Checked[Any]] = field(default_factory=dict)
    vulnerable: list[tuple[Package, Advisory]] = field(default_factory=list)
    outdated: list[tuple[Package, Update]] = field(default_factory=list)
    licences: list[tuple[Package, Stated | None, LicenceStatus]] = field(default_factory=list)
    duplicates: list[list[Package]] = field(default_factory=list)
    unused: list[tuple[Package, Declaration]] = field(default_factory=list)
    sizes: list[tuple[Package, PackageSize]] = field(default_factory=list)


def run_checks(stock: Stock, request: DependenciesRequest, policy: Policy, settings: Settings) -> Outcome:
    """Run the checks. Security goes first, as it is the one that must not run out of time."""
    outcome, checks = Outcome(stock), request.checks
    if "security" in checks:
        vulnerable = find_vulnerable(stock, settings, fresh=request.fresh)
        outcome.coverage["security"], outcome.vulnerable = vulnerable.checked, vulnerable.found
    if "licenses" in checks:
        stated = outcome.coverage["licenses"] = find_licences(stock, settings, fresh=request.fresh)
        judged = (_judged(package, stated.found.get(package), policy) for package in stock.packages)
        outcome.licences = sorted(judged, key=lambda row: (WORST_FIRST.index(row[2]), row[1] is None))
    if "updates" in checks:
        updates = outcome.coverage["updates"] = find_updates(stock, settings, fresh=request.fresh)
        outcome.outdated = [(package, update) for package, update in updates.found.items() if update]
        outcome.outdated.sort(key=lambda pair: (not pair[0].direct, bool(pair[0].dev), not pair[1].breaking))
    if "duplicates" in checks:
        outcome.coverage["duplicates"], outcome.duplicates = _pinned(stock), find_duplicates(stock)
    if "unused" in checks:
        unused = outcome.coverage["unused"] = find_unused(stock)
        outcome.unused = [(package, place) for package, places in unused.found.items() for place in places]
    if "size" in checks:
        sizes = outcome.coverage["size"] = measure(stock)
        outcome.sizes = sorted(sizes.found.items(), key=lambda pair: -pair[1].bytes)
    return outcome


def _judged(
    package: Package, stated: Stated | None, policy: Policy
) -> tuple[Package, Stated | None, LicenceStatus]:
    return package, stated, policy.judge(stated.expression) if stated else "unknown"


def _pinned(stock: Stock) -> Checked[None]:
    return Checked(
        {package: None for package in stock.packages if package.version},
        {package: "no exact version is pinned" for package in stock.packages if not package.version},
    )
