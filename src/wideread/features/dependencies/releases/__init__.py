"""Latest versions and licences, from deps.dev."""

from wideread.features.dependencies.releases.depsdev import Releases, look_up_releases

__all__ = ["Releases", "look_up_releases"]
