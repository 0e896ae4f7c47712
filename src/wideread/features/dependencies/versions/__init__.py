"""The order of versions in each ecosystem. None always means "cannot tell"."""

from wideread.features.dependencies.versions.breaking import is_breaking
from wideread.features.dependencies.versions.order import (
    ECOSYSTEMS,
    compare,
    highest,
    is_newer,
    is_prerelease,
    release_key,
)

__all__ = ["ECOSYSTEMS", "compare", "highest", "is_breaking", "is_newer", "is_prerelease", "release_key"]
