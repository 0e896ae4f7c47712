"""Packages of which one project has several versions."""

from collections import defaultdict
from posixpath import dirname

from wideread.features.dependencies.packages.model import Ecosystem, Package
from wideread.features.dependencies.use.stock import Stock
from wideread.features.dependencies.versions import release_key


def find_duplicates(stock: Stock) -> list[list[Package]]:
    """The versions of each, from the oldest. Those with the most versions come first."""
    groups: dict[object, dict[str, Package]] = defaultdict(dict)
    for package in stock.uses:
        if package.version:
            groups[dirname(package.file), package.key].setdefault(package.version, package)
    found = [sorted(versions.values(), key=_age) for versions in groups.values() if len(versions) > 1]
    return sorted((group for group in found if not _are_alternatives(group)), key=lambda group: -len(group))


def _age(package: Package) -> tuple[bool, object]:
    key = release_key(package.ecosystem, package.version or "")
    return key is None, package.version if key is None else key


def _are_alternatives(group: list[Package]) -> bool:
    """One Python file lists a version for each platform, and only one of them is installed."""
    return group[0].ecosystem is Ecosystem.PYPI and len({each.file for each in group}) == 1
