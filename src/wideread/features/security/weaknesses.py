"""What a CWE number tells of a finding that comes with nothing else."""

import re
from typing import NamedTuple

from wideread.features.security.model import ScanType


class Weakness(NamedTuple):
    type: ScanType
    owasp: str
    family: int
    """Scanners choose different numbers for one flaw. Those of one family count as the same."""


# Families are parted by spaces, and their members by commas.
_FAMILIES: tuple[tuple[ScanType, str, str], ...] = (
    ("injection", "A03", "89,564 943 78,77,88 94,95,96,917,1336 90 643,91 74 93,113 98 1321"),
    ("xss", "A03", "79,80,83,116"),
    ("xxe", "A05", "611,776,827"),
    ("deserialization", "A08", "502"),
    ("secrets", "A07", "798,259,321,540,538"),
    ("authentication", "A07", "287,306,288,290 307 384 521 613 620,640 522"),
    ("authentication", "A02", "347,345"),
    ("access_control", "A01", "284,285,639,862,863 352 276,732 269,250 200 377"),
    ("access_control", "A04", "840,841 915"),
    ("cryptography", "A02", "327,326,328,916,759,760 330,338,331,335 329,1204 319"),
    ("cryptography", "A07", "295,297,322"),
    ("misconfig", "A05", "16 426 489,215 614 1004 1275 942,346 605,1327 1021"),
    ("components", "A06", "1395,1104,937,1035"),
    ("components", "A08", "829,494"),
    ("logging", "A09", "532,312 117 778"),
    ("input_validation", "A01", "22,23,36,73 601"),
    ("input_validation", "A10", "918"),
    ("input_validation", "A04", "501 434 400,770,1333"),
    ("input_validation", "A03", "20"),
    ("error_handling", "A04", "209,497 390,391,396,703,754,755 617"),
)
WEAKNESSES = {
    int(number): Weakness(kind, owasp, int(family.partition(",")[0]))
    for kind, owasp, families in _FAMILIES
    for family in families.split()
    for number in family.split(",")
}
_CWE = re.compile(r"\bcwe[-_ :/]{0,2}0{0,3}([1-9][0-9]{0,3})\b", re.I | re.ASCII)


def cwe_in(text: str) -> int | None:
    found = _CWE.search(text)
    return int(found[1]) if found else None


def family_of(cwe: int) -> int:
    return WEAKNESSES[cwe].family if cwe in WEAKNESSES else cwe
