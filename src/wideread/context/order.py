"""The order in which blocks are written, so that one prompt starts as the last did and a provider's cache can hit.

It owes nothing to the order of choosing, and nothing to the time of the call.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from wideread.context.blocks import Block
from wideread.workspace.snapshot import Snapshot

_KINDS = {"file": 0, "part": 0, "layout": 0, "components": 1, "map": 2, "missing": 3}
# Files that were written this soon after the oldest came with it, as in a checkout.
_CHECKOUT_SECONDS = 60
# Files that were changed this shortly before the newest are the ones that someone is working on.
_SITTING_SECONDS = 3600


def as_written(blocks: Iterable[Block], constant: Collection[str], snapshot: Snapshot) -> tuple[Block, ...]:
    """Put first the `constant` files, which any question would be sent, with the latest changes last."""
    by_path = sorted(blocks, key=lambda block: (_KINDS[block.tag], block.path))
    first = [block for block in by_path if block.path in constant]
    changed = _change_times([block.path for block in first], snapshot)
    first.sort(key=lambda block: changed.get(block.path, 0))
    sitting = max(changed.values(), default=0) - _SITTING_SECONDS
    settled = sum(block.path not in changed or changed[block.path] < sitting for block in first)
    # A new file changes the layout, so that goes after all that is constant.
    layout = [block for block in by_path if block.tag == "layout"]
    rest = [block for block in by_path if block.path not in constant and block.tag != "layout"]
    if not changed:
        return (*_as_prefix(first + layout), *rest)
    return (*_as_prefix(first[:settled]), *_as_prefix(first[settled:] + layout), *rest)


def _change_times(paths: Sequence[str], snapshot: Snapshot) -> dict[str, float]:
    """Return when each file was last written, for those that have changed since the checkout."""
    times = {path: snapshot.reader.modified(path) for path in paths}
    checkout = min(times.values(), default=0) + _CHECKOUT_SECONDS
    return {path: time for path, time in times.items() if time > checkout}


def _as_prefix(blocks: list[Block]) -> list[Block]:
    return [*blocks[:-1], replace(blocks[-1], ends_prefix=True)] if blocks else []
