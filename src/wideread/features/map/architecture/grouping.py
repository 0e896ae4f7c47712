"""Grouping files into components, and saying what each is for and what it holds."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from posixpath import dirname
from typing import Literal, NamedTuple

from wideread.features.map.diagrams.model import MOST_NODES

_ENOUGH_PARTS = 10
_DOMINANT_SHARE = 0.5
_WRAPPER_SHARE = 0.85


class Part(NamedTuple):
    """The files that make up one component."""

    name: str
    path: str
    kind: Literal["file", "package", "group"]
    """A group is files that are together only for want of room."""
    files: list[str]


def by_file(paths: Iterable[str]) -> list[Part]:
    return [Part(path, path, "file", [path]) for path in paths]


def by_folder(paths: Iterable[str]) -> list[Part]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        folders.setdefault(dirname(path) or ".", []).append(path)
    return [Part(folder, folder, "package", files) for folder, files in folders.items()]


def by_size(paths: list[str], links: Mapping[str, int]) -> list[Part]:
    """Open the largest folder until none dominates. `links` tells which loose files deserve their own place."""
    if len(paths) <= MOST_NODES:
        return by_file(paths)
    closed, loose = _opened("", paths)
    settled: list[Part] = []
    while closed:
        largest = max(closed, key=lambda part: len(part.files))
        closed.remove(largest)
        folders, files = _opened(f"{largest.path}/", largest.files)
        others = len(closed) + len(settled) + len(loose)
        dominates = len(largest.files) > _DOMINANT_SHARE * len(paths)
        fits = others + len(folders) + (bool(files) if folders else len(files)) <= MOST_NODES
        if dominates or (others < _ENOUGH_PARTS and fits):
            closed += folders
            loose += files
        else:
            settled.append(largest)
    return settled + _loose_parts(loose, MOST_NODES - len(settled), links)


def beside(paths: Iterable[str], source: Collection[str], leftover: str) -> list[Part]:
    """Group tests and the like by the highest folder with no source. Those among the source are one group."""
    taken = {folder for parent in set(map(dirname, source)) for folder in folders_of(f"{parent}/")}
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(next((above for above in folders_of(path) if above not in taken), ""), []).append(
            path
        )
    return [
        Part(folder, folder, "package", files) if folder else Part(leftover, ".", "group", files)
        for folder, files in groups.items()
    ]


def main_folder(paths: Collection[str], share: float = _WRAPPER_SHARE) -> str:
    """Return the deepest folder that holds nearly all of the paths, such as `src/app`."""
    counts: Counter[str] = Counter()
    for folder, count in Counter(map(dirname, paths)).items():
        counts.update(dict.fromkeys(folders_of(f"{folder}/"), count))
    return max(
        (folder for folder, count in counts.items() if count >= share * len(paths)), key=len, default=""
    )


def folders_of(path: str) -> Iterator[str]:
    """Yield the folders above a path, from the top."""
    end = 0
    while (end := path.find("/", end + 1)) > 0:
        yield path[:end]


def _opened(prefix: str, paths: list[str]) -> tuple[list[Part], list[str]]:
    folders: dict[str, list[str]] = {}
    loose = []
    for path in paths:
        end = path.find("/", len(prefix))
        if end < 0:
            loose.append(path)
        else:
            folders.setdefault(path[:end], []).append(path)
    return [Part(folder, folder, "package", files) for folder, files in folders.items()], loose


def _loose_parts(paths: list[str], room: int, links: Mapping[str, int]) -> list[Part]:
    if len(paths) <= room:
        return by_file(paths)
    ranked = sorted(paths, key=lambda path: -links.get(path, 0))
    apart = max(0, room - len(set(map(dirname, paths))))
    parts = by_file(ranked[:apart])
    for _, folder, _, files in by_folder(sorted(ranked[apart:])):
        name = f"{folder}/*".removeprefix("./")
        parts += [Part(name, folder, "group", files)] if len(files) > 1 else by_file(files)
    return parts
