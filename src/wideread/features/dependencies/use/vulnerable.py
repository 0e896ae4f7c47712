"""The packages with known vulnerabilities."""

from dataclasses import dataclass
from functools import partial

from wideread.domain.text import counted, some_of
from wideread.features.dependencies.advisories import SEVERITIES, Advisory, find_advisories
from wideread.features.dependencies.packages.model import Package
from wideread.features.dependencies.use.looking_up import look_up
from wideread.features.dependencies.use.stock import Checked, Stock
from wideread.settings import Settings


@dataclass(frozen=True)
class Vulnerable:
    found: list[tuple[Package, Advisory]]
    """The most severe first. A package has its `file` and `line`."""
    unchecked: list[str]
    """A sentence for each file that could not be read, and one if the look-up failed."""
    checked: Checked[tuple[Advisory, ...]]
    """Its `reasons()` are those for every package that was left out."""


def find_vulnerable(stock: Stock, settings: Settings, *, fresh: bool = False) -> Vulnerable:
    ask = partial(find_advisories, settings=settings, progress=stock.progress, fresh=fresh)
    checked = look_up(stock.packages, ask, stays_here=settings.osv_dir is not None)
    if doubtful := [package.name for package in checked.found if package.privacy]:
        checked.notes.append(
            f"WIDEREAD_OSV_DIR was searched by name for {counted(len(doubtful), 'package')} that may be private "
            f"({some_of(doubtful, 3)}). Its records are about public packages of those names."
        )
    found = [(package, each) for package, advisories in checked.found.items() for each in advisories]
    found.sort(key=lambda pair: (SEVERITIES.index(pair[1].severity), bool(pair[0].dev)))
    return Vulnerable(found, [*stock.unread, *filter(None, [checked.shortfall("security")])], checked)
