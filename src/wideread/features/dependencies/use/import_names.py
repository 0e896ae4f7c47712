"""The names by which code may import a package. A guess too many only hides an unused package."""

import re
from collections.abc import Iterable

from wideread.features.dependencies.packages.model import Ecosystem
from wideread.features.dependencies.use.known import PYTHON_MODULES

_AFFIXES = frozenset("python python3 py py3 django flask rust rs lib sdk client api core".split())


def plain(module: str) -> str:
    return re.sub(r"[-_.]", "", module).lower()


def import_names(ecosystem: Ecosystem, name: str, installed: Iterable[str]) -> set[str]:
    """Of a Python package or a crate. Compare them as `plain` gives them."""
    words = re.split(r"[-_.]+", name.lower())
    names = {"_".join(words), "".join(words)}
    if known := {*installed, *PYTHON_MODULES.get("-".join(words), ())}:
        return names | known
    own = [word for word in words if word not in _AFFIXES] or words
    names.add("_".join(own))
    if ecosystem is Ecosystem.PYPI:
        # `google-cloud-storage` is in `google`, `PyYAML` is `yaml`, and `pdfplumber2` may drop its number.
        stem = "_".join(own)
        names |= {
            own[0],
            stem.removeprefix("py"),
            stem.removesuffix("py"),
            stem.rstrip("0123456789"),
            stem + "s",
        }
    return names - {""}
