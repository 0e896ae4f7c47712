"""How large each package is."""

from typing import NamedTuple

from wideread.features.dependencies.use.stock import Checked, Stock


class Size(NamedTuple):
    bytes: int
    source: str


def measure(stock: Stock) -> Checked[Size]:
    checked = Checked[Size]()
    for package in stock.packages:
        stock.progress.check()
        copy = stock.installed.copy_of(*stock.uses_of(package))
        if copy and (size := copy.size()):
            checked.found[package] = Size(size, "installed")
        elif package.size:
            checked.found[package] = Size(package.size, "lockfile")
        else:
            checked.skipped[package] = "it is not installed in the project, and no lockfile gives its size"
    return checked
