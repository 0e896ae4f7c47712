"""The packages that have a later release."""

import re
from itertools import zip_longest
from typing import NamedTuple

from wideread.features.dependencies.packages.model import Package
from wideread.features.dependencies.releases import look_up_releases
from wideread.features.dependencies.use.looking_up import look_up
from wideread.features.dependencies.use.stock import Checked, Stock
from wideread.features.dependencies.versions import is_breaking, is_newer
from wideread.settings import Settings


class Update(NamedTuple):
    latest: str
    step: str
    breaking: bool


def find_updates(stock: Stock, settings: Settings, *, fresh: bool = False) -> Checked[Update | None]:
    """None for a package that is up to date."""
    looked = look_up(
        stock.packages,
        lambda pins: look_up_releases(pins, settings, stock.progress, licenses_of=(), fresh=fresh).latest,
    )
    found = {
        package: _update(package, latest)
        for package, latest in looked.found.items()
        if package not in looked.skipped
    }
    return Checked(found, looked.skipped, looked.failed, looked.notes)


def _update(package: Package, latest: str) -> Update | None:
    current = package.version or ""
    if not is_newer(package.ecosystem, current, latest):
        return None
    pairs = zip_longest(
        *(map(int, re.findall("[0-9]+", each)[:2]) for each in (current, latest)), fillvalue=0
    )
    step = next(
        (name for name, (old, new) in zip(("major", "minor"), pairs, strict=False) if old != new), "patch"
    )
    return Update(latest, step, is_breaking(package.ecosystem, current, latest) is not False)
