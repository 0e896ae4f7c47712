"""The one gate through which a package's name reaches OSV or deps.dev."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from wideread.features.dependencies.lookups.pins import Looked, Pin
from wideread.features.dependencies.packages.model import Origin, Package
from wideread.features.dependencies.use.stock import Checked

T = TypeVar("T")

_NO_REGISTRY = {
    Origin.GIT: "it comes from a git repository",
    Origin.PATH: "it comes from a folder",
    Origin.URL: "it comes from a URL",
}
_MIRRORS = (
    "Names that may be private were not sent. If a registry only mirrors the public one, put its host in "
    "WIDEREAD_MIRRORS, or in mirrors in your config.toml. WIDEREAD_OSV_DIR checks advisories and sends nothing."
)


def look_up(
    packages: Iterable[Package], ask: Callable[[list[Pin]], Looked[T]], *, stays_here: bool = False
) -> Checked[T]:
    """Ask about the public packages, and account for the rest.

    If the question `stays_here`, on this machine, it is asked about private packages too.
    """
    checked, pins = Checked[T](), {}
    for package in packages:
        privacy = None if stays_here else package.privacy
        if package.origin in _NO_REGISTRY:
            checked.skipped[package] = _NO_REGISTRY[package.origin]
        elif privacy and (privacy.is_certain or package.version):
            # No service could know a private package. One that may be public should have been checked.
            (checked.skipped if privacy.is_certain else checked.failed)[package] = privacy.reason
            checked.notes = [_MIRRORS] if privacy.may_be_mirrored else checked.notes
        elif not package.version:
            checked.skipped[package] = "no exact version is pinned"
        else:
            pins[package] = Pin(package.ecosystem.value, package.name, package.version)
    looked = ask(list(pins.values())) if pins else Looked[T]()
    for package, pin in pins.items():
        if package.privacy and package.privacy.is_certain and not looked.found.get(pin):
            # That public records do not name a private package is no sign that it is sound.
            checked.skipped[package] = package.privacy.reason
            continue
        if pin in looked.found:
            checked.found[package] = looked.found[pin]
        if reason := looked.unchecked.get(pin):
            (checked.skipped if pin in looked.settled else checked.failed)[package] = reason
    checked.notes += looked.notes
    return checked
