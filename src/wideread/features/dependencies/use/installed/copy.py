"""What an installed copy of a package says of itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Copy:
    name: str
    version: str
    licences: tuple[str, ...] = ()
    """Each way in which it states its licence, the most exact first."""
    modules: tuple[str, ...] = ()
    """The names by which it is imported, if they can differ from its own."""
    commands: tuple[str, ...] = ()
    is_plugin: bool = False
    companions: tuple[str, ...] = ()
    """Packages that a project may declare for its sake, such as peers and extras."""
    size: Callable[[], int | None] = lambda: None
