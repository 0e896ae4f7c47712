"""What is sent whatever the question: an overview of the project, and its source if that fits."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from wideread.context.blocks import Block
from wideread.context.repo_map import folder_counts, listing
from wideread.index.hints import Role, hinted_role
from wideread.workspace.kinds import MANIFESTS

# A smaller budget is better spent on the question alone.
_LEAST_ROOM = 80_000
_MOST_FILE_TOKENS = 5000
_MOST_LAYOUT_TOKENS = 3000


class Introduction(NamedTuple):
    """The README, the manifests and the layout of a project, which every prompt with ample room holds."""

    paths: tuple[str, ...] = ()
    layout: tuple[Block, ...] = ()
    names_every_file: bool = False

    @classmethod
    def of(cls, costs: Mapping[str, int], tokens: int) -> "Introduction":
        if tokens < _LEAST_ROOM:
            return cls()
        top = min(path.count("/") for path in costs)
        names = {path: path.rpartition("/")[2] for path in costs if path.count("/") == top}
        small = {path: name for path, name in names.items() if costs[path] <= _MOST_FILE_TOKENS}
        readmes = sorted((path for path, name in small.items() if name.lower().startswith("readme")), key=len)
        manifests = [path for path, name in small.items() if name in MANIFESTS]
        paths, every_file = (
            (*readmes[:1], *manifests[:2]),
            Block("layout", "Every file, sent or not:\n" + listing(costs)),
        )
        if every_file.tokens <= _MOST_LAYOUT_TOKENS:
            return cls(paths, (every_file,), names_every_file=True)
        return cls(
            paths,
            (Block("layout", folder_counts(list(costs), _MOST_LAYOUT_TOKENS, "Every file, by folder:\n")),),
        )

    def constant_files(self, paths: Collection[str], whole: Collection[str]) -> set[str]:
        """Return those of the files sent `whole` that another question would be sent too."""
        source = {path for path in paths if hinted_role(path) is Role.SOURCE}
        return {*self.paths, *(source if source.issubset(whole) else ())}.intersection(whole)
