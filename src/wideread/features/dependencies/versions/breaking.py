"""Whether an update may break its users, going by the numbers alone."""

import re

from wideread.features.dependencies.versions.order import is_newer

_NUMBERS = re.compile(r"[vV]?(?:([0-9]+)!)?([0-9]+)(?:\.([0-9]+))?(?:\.([0-9]+))?")
# Their caret ranges hold the first number that is not zero, so 0.0.3 and 0.0.4 are incompatible.
_CARET = ("npm", "crates.io", "Packagist")


def is_breaking(ecosystem: str, current: str, latest: str) -> bool | None:
    """True for a new major version (or epoch), and for a new minor one before 1.0."""
    newer = is_newer(ecosystem, current, latest)
    if not newer:
        return newer
    old, new = _series(ecosystem, current), _series(ecosystem, latest)
    return None if old is None or new is None else old != new


def _series(ecosystem: str, version: str) -> tuple[int, ...] | None:
    """The numbers that compatible versions share."""
    if not (found := _NUMBERS.match(version.strip())):
        return None
    epoch, major, minor, patch = (int(number or 0) for number in found.groups())
    if major:
        return epoch, major
    return (epoch, 0, minor) if minor or ecosystem not in _CARET else (epoch, 0, 0, patch)
