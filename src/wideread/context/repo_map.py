"""A map of the files that are not sent: outlines of the best, then paths, then a count for each folder."""

from collections import Counter
from collections.abc import Iterable

from wideread.domain.symbols import Symbol
from wideread.domain.text import counted, to_json, tokens_in
from wideread.index.index import Index

_FOLDERS_SHARE = 0.1
_OUTLINES_SHARE = 0.55
_OUTLINE_LINES = 24
_FOLDERS_HEADING = "Not listed above, by folder:\n"


def draw_map(
    paths: list[str], index: Index, tokens: int, *, are_listed: bool = False
) -> tuple[str, tuple[str, ...]]:
    """Return the text of the map, and the files that it names. `paths` come best first.

    If they `are_listed` elsewhere in the prompt, the map holds only outlines.
    """
    room = tokens - int(tokens * _FOLDERS_SHARE)
    entries: dict[str, str] = {}
    outline_room = room * _OUTLINES_SHARE
    for path in paths:
        entry = _name(path) + "\n"
        if outline_room > 0:
            outlined = entry + outline_of(index.symbols(path))
            outline_room -= tokens_in(outlined)
            entry = outlined if outline_room > 0 else entry
        if tokens_in(entry) > room:
            break
        entries[path] = entry
        room -= tokens_in(entry)
    if are_listed:
        return "".join(entries[path] for path in sorted(entries) if entries[path].count("\n") > 1), tuple(
            paths
        )
    text = "".join(entries[path] for path in sorted(entries))
    return text + folder_counts(paths[len(entries) :], tokens - tokens_in(text)), tuple(entries)


def listing(paths: Iterable[str]) -> str:
    return "".join(f"{_name(path)}\n" for path in paths)


def _name(path: str) -> str:
    return path if path.isprintable() and path == path.strip() else to_json(path)


def outline_of(symbols: list[Symbol]) -> str:
    """When not all fit, top-level definitions go before members, and code before data."""
    wanted = [symbol for symbol in symbols if symbol.kind != "field"]
    kept = sorted(wanted, key=lambda symbol: (symbol.kind == "variable", bool(symbol.parent)))[
        :_OUTLINE_LINES
    ]
    by_line = {symbol.line: symbol for symbol in sorted(kept, key=lambda symbol: symbol.line)}
    lines = [f"{'    ' if symbol.parent else '  '}{symbol.signature}\n" for symbol in by_line.values()]
    return "".join(lines) + (f"  (and {len(wanted) - len(kept)} more)\n" if len(wanted) > len(kept) else "")


def folder_counts(paths: list[str], tokens: int, heading: str = _FOLDERS_HEADING) -> str:
    for depth in (4, 3, 2, 1, 0):
        counts = Counter("/".join(path.split("/")[:-1][:depth]) or "." for path in paths)
        lines = [f"{_name(folder)}/ {counted(count, 'file')}\n" for folder, count in sorted(counts.items())]
        if lines and tokens_in(text := heading + "".join(lines)) <= tokens:
            return text
    return ""
