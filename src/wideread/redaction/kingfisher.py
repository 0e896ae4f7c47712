"""The Kingfisher scanner: loaded on first use, once per process, and used only to scan."""

import contextlib
import functools
import importlib.util
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from wideread.domain.secrets import Secret

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

_MODULE = "kingfisher_sdk"
_DISTRIBUTION = "kingfisher_secret_scanner"

_loading = threading.Lock()
_scanner: "Scanner | None" = None


@functools.cache
def installed_version() -> str | None:
    """Kingfisher's version, or None if it is not installed. Does not import it."""
    spec = importlib.util.find_spec(_MODULE)
    if spec is None or spec.origin is None:
        return None
    # Importing importlib.metadata would add tens of milliseconds to every command.
    records = Path(spec.origin).parent.parent.glob(f"{_DISTRIBUTION}-*.dist-info")
    return max((record.stem.partition("-")[2] for record in records), default="unknown")


def load_in_background(cache_dir: Path) -> None:
    if _scanner is None and not _loading.locked() and installed_version():
        # Only the loading frees the GIL. An import in the thread would take turns with the caller's work.
        with contextlib.suppress(Exception):
            importlib.import_module(_MODULE)
        threading.Thread(target=_try_to_load, args=(cache_dir,), name="load-kingfisher", daemon=True).start()


def compile_in_background(cache_dir: Path) -> None:
    """Start the compiling that a new machine needs, which takes seconds. Rules that are compiled stay unloaded."""
    if not any(cache_dir.glob("*")):
        load_in_background(cache_dir)


def find_secrets(text: str, cache_dir: Path) -> list[Secret]:
    """Every finding, with the invisible ones: AWS secret keys are among those."""
    # The first line break hides a byte order mark and the spaces hide NULs. Either would make Kingfisher
    # decode the input again and shift its offsets. The last one ends a token that ends the text.
    data = f"\n{text}\n".replace("\0", " ").encode("utf-8", "replace")
    found = [
        (finding.location["start_offset"], finding.location["end_offset"], finding.rule_id)
        for finding in _load(cache_dir).scan(data)
    ]
    character = _character_offsets(data, (offset for start, end, _ in found for offset in (start, end)))
    return [
        Secret(max(character[start] - 1, 0), min(character[end] - 1, len(text)), rule)
        for start, end, rule in found
    ]


def _character_offsets(data: bytes, byte_offsets: Iterable[int]) -> dict[int, int]:
    """Map byte offsets to character offsets in one pass. One inside a character moves past it."""
    continuation_bytes = bytes(range(0x80, 0xC0))
    offsets = {}
    previous = characters = 0
    for offset in sorted(byte_offsets):
        characters += len(data[previous:offset].translate(None, continuation_bytes))
        offsets[offset] = characters
        previous = offset
    return offsets


def _try_to_load(cache_dir: Path) -> None:
    # The first scan loads again, and raises where someone can report it.
    with contextlib.suppress(Exception):
        _load(cache_dir)


def _load(cache_dir: Path) -> "Scanner":
    global _scanner  # noqa: PLW0603
    with _loading:
        if _scanner is None:
            _scanner = _build(cache_dir)
        return _scanner


def _build(cache_dir: Path) -> "Scanner":
    from kingfisher_sdk import Rules, Scanner

    try:
        cache_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError:
        return Scanner(Rules(cache=False))
    return Scanner(Rules(cache_dir=cache_dir))
