"""What installed packages add through entry points. Nothing is ever imported from an analysed project."""

import os
import site
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stdout
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

TOOLS, MODELS = "wideread.tools", "wideread.models"

Plugin = TypeVar("Plugin")


class BrokenPlugin(Exception):
    """A plugin could not be loaded. The message tells the user which, and why."""


def installed(group: str) -> dict[str, EntryPoint]:
    try:
        return {
            entry.name: entry for entry in sorted(entry_points(group=group), key=lambda entry: entry.name)
        }
    except (TypeError, ValueError) as error:
        raise BrokenPlugin(
            f"No plugin was loaded: a package's entry_points.txt is damaged ({error})."
        ) from None


def load(entry: EntryPoint, projects: Sequence[Path], check: Callable[[object], Plugin]) -> Plugin:
    """Import a plugin's object and pass it through `check`, which raises if it is of the wrong kind."""
    try:
        if any(_is_in_a_project(place, projects) for place in _places(entry)):
            raise ImportError("its code is in the project that is being read")
        with redirect_stdout(sys.stderr):  # Standard output carries the protocol, or a result.
            return check(entry.load())
    except (Exception, SystemExit) as error:  # noqa: BLE001 - a plugin may fail in any way
        raise BrokenPlugin(f"Skipped the plugin {entry.name} ({entry.value}). {why(error)}") from None


def why(error: BaseException) -> str:
    return f"{type(error).__name__}: {str(error)[:300]}"


def _places(entry: EntryPoint) -> Iterable[str]:
    """Yield where a plugin is declared and where its code lies. Finding a top-level module runs none of it."""
    if entry.dist:
        yield str(entry.dist.locate_file(""))
    if spec := find_spec(entry.module.partition(".")[0]):
        yield from spec.submodule_search_locations or (
            [spec.origin] if spec.has_location and spec.origin else []
        )


def _is_in_a_project(place: str, projects: Sequence[Path]) -> bool:
    """Our own environment counts as installed, even when it lies inside a project."""
    path = Path(os.path.realpath(place))
    environment = map(os.path.realpath, [*site.getsitepackages(), site.getusersitepackages()])
    return any(map(path.is_relative_to, projects)) and not any(map(path.is_relative_to, environment))
