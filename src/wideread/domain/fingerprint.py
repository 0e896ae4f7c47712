"""One digest of all the code that derives facts from a file, by which a stale cache is told."""

import sys
from functools import cache
from pathlib import Path

from wideread.domain.text import digest_of_bytes

_PACKAGE = Path(__file__).parents[1]


@cache
def fingerprint() -> str:
    """Return a digest that changes with any of our code or rules, and with the release of any grammar."""
    own = sorted(path for path in _PACKAGE.rglob("*") if path.suffix in (".py", ".toml"))
    # The name of a distribution's folder has its version, and is far quicker to get than its metadata.
    grammars = sorted({found.name for entry in sys.path for found in Path(entry).glob("tree_sitter*-info")})
    return digest_of_bytes(b"\0".join([*map(Path.read_bytes, own), *map(str.encode, grammars)]))[:12]
