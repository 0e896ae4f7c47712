"""The names that people give licences, and the SPDX identifiers that they mean."""

import re

PROPRIETARY = "LicenseRef-proprietary"
PUBLIC_DOMAIN = "LicenseRef-public-domain"


def _gnu(name: str, *versions: str) -> tuple[str, ...]:
    return tuple(f"{name}-{version}-{reach}" for version in versions for reach in ("only", "or-later"))


FAMILIES: dict[str, tuple[str, ...]] = {
    "BSD": ("BSD-2-Clause", "BSD-3-Clause", "BSD-4-Clause"),
    "Apache": ("Apache-1.1", "Apache-2.0"),
    "GPL": _gnu("GPL", "1.0", "2.0", "3.0"),
    "LGPL": _gnu("LGPL", "2.0", "2.1", "3.0"),
    "AGPL": _gnu("AGPL", "1.0", "3.0"),
    "MPL": ("MPL-1.0", "MPL-1.1", "MPL-2.0"),
    "EPL": ("EPL-1.0", "EPL-2.0"),
    "CDDL": ("CDDL-1.0", "CDDL-1.1"),
    "EUPL": ("EUPL-1.1", "EUPL-1.2"),
    "Artistic": ("Artistic-1.0", "Artistic-2.0"),
}
"""Names that do not say which of several licences is meant."""

ALIASES: dict[str, str] = {
    "Expat": "MIT",
    "MIT/X11": "MIT",
    "MIT No Attribution": "MIT-0",
    "ISCL": "ISC",
    "New BSD": "BSD-3-Clause",
    "BSD New": "BSD-3-Clause",
    "Modified BSD": "BSD-3-Clause",
    "Revised BSD": "BSD-3-Clause",
    "3-Clause BSD": "BSD-3-Clause",
    "BSD 3": "BSD-3-Clause",
    'BSD 3-Clause "New" or "Revised"': "BSD-3-Clause",
    "Eclipse Distribution 1.0": "BSD-3-Clause",
    "Simplified BSD": "BSD-2-Clause",
    "FreeBSD": "BSD-2-Clause",
    "2-Clause BSD": "BSD-2-Clause",
    "BSD 2": "BSD-2-Clause",
    'BSD 2-Clause "Simplified"': "BSD-2-Clause",
    "Zero-Clause BSD": "0BSD",
    "ASL 2.0": "Apache-2.0",
    "PSF": "PSF-2.0",
    "PSFL": "PSF-2.0",
    "Python Software Foundation": "PSF-2.0",
    "CC0": "CC0-1.0",
    "CC0 1.0 Universal": "CC0-1.0",
    "Boost": "BSL-1.0",
    "Boost 1.0": "BSL-1.0",
    "zlib/libpng": "Zlib",
    "SSPL": "SSPL-1.0",
    "BUSL": "BUSL-1.1",
    "Historical Permission Notice and Disclaimer": "HPND",
    "Public Domain": PUBLIC_DOMAIN,
    # npm's word for "all rights reserved", which is the opposite of the Unlicense.
    "UNLICENSED": PROPRIETARY,
    "Proprietary": PROPRIETARY,
    "Other/Proprietary": PROPRIETARY,
    "Commercial": PROPRIETARY,
}

_LONG_NAMES = (
    (r"affero general public|affero gpl", "agpl"),
    (r"(?:library or lesser|lesser|library) (?:general public|gpl)", "lgpl"),
    (r"general public", "gpl"),
    (r"mozilla public", "mpl"),
    (r"eclipse public", "epl"),
    (r"european union public", "eupl"),
    (r"common development and distribution", "cddl"),
    (r"\+|\bor[ -](?:any[ -])?later(?: version)?", " later"),
)
_FILLER = frozenset("the gnu software license licence licensed licenses version v only".split())


def gist(name: str) -> str:
    """Reduce a licence's name so that its spellings agree, as `Apache License, Version 2.0` and `apache2` do."""
    name = name.lower()
    for pattern, short in _LONG_NAMES:
        name = re.sub(pattern, short, name)
    name = re.sub(r"(?<=pl)v(?=\d)", " ", name)
    words = re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*", name)
    return " ".join(word.removesuffix(".0") for word in words if word not in _FILLER)
