"""The snapshot: the files of one call, from which its prompt, its checks and its cache key all derive.

It holds each file's digest and the places of its secrets, but not its text, so memory does not grow
with the repository. Text is loaded when needed and compared with that digest.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from wideread.domain.progress import Progress
from wideread.domain.secrets import MASK, SecretFinder
from wideread.domain.source import Omission, SourceFile
from wideread.domain.text import counted
from wideread.redaction.provider_tokens import find_provider_tokens
from wideread.settings import Settings
from wideread.store.project_cache import ProjectCache
from wideread.store.scans import Scan
from wideread.workers import CORES, Pool, Worker, WorkerFailed
from wideread.workspace.original import Original
from wideread.workspace.patterns import select
from wideread.workspace.reader import Reader
from wideread.workspace.roots import Target
from wideread.workspace.walk import Listing, walk

_BATCH = 128
_MOST_PATTERN_NOTES = 5
_FILES_WORTH_A_WORKER = 500
_MAX_WORKERS = 3
_CHANGED_NOTE = "Some files changed during the call, and were used as they were when last read."


@dataclass(frozen=True)
class Scope:
    target: Target
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


@dataclass
class Snapshot:
    scope: Scope
    files: dict[str, Scan]
    """By path, in order."""
    omitted: dict[str, Omission]
    notes: list[str]
    reader: Reader
    own_paths: Sequence[Path]
    narrow: Callable[[Listing, Scope], list[str]]
    """Applies a scope's patterns, and the excludes of the settings."""
    _take: Callable[[Scope], "Snapshot"]
    _held: dict[str, SourceFile] = field(default_factory=dict)

    @property
    def target(self) -> Target:
        return self.scope.target

    def admit(self, path: str) -> bool:
        """Add a file that was left out only for its kind, as it would be read if it were the target."""
        if self.omitted.get(path) not in (Omission.LOCK, Omission.GENERATED, Omission.VENDORED):
            return False
        named = self._take(replace(self.scope, target=Target(self.target.root, self.target.root / path)))
        if path not in named.files:
            self.omitted[path] = named.omitted.get(path, self.omitted[path])
            return False
        del self.omitted[path]
        self.files = dict(sorted((self.files | named.files).items()))
        return True

    def hold(self, path: str) -> SourceFile:
        """Load a file and keep it, so that the checks see exactly what the model saw."""
        self._held[path] = self.load(path)
        return self._held[path]

    def load(self, path: str) -> SourceFile:
        if path in self._held:
            return self._held[path]
        file, unchanged = self.reader.load(path, self.files[path])
        if not unchanged and _CHANGED_NOTE not in self.notes:
            self.notes.append(_CHANGED_NOTE)
        return file

    def original(self, path: str) -> Original | None:
        return self.reader.original(self.load(path), self.files[path])

    def exactly(self, written: str) -> str | None:
        """The file that a model's path names in full, in any of the usual spellings."""
        return next((path for path in (written, self.relative(written)) if path in self.files), None)

    def find(self, written: str) -> list[str]:
        """The files that a model's path may mean: the one that it names, or else those that end in it."""
        if path := self.exactly(written):
            return [path]
        ending = "/" + self.relative(written)
        return [path for path in self.files if path.endswith(ending)]

    def relative(self, written: str) -> str:
        path = written.strip().replace("\\", "/")
        return path.removeprefix(self.target.root.as_posix() + "/").removeprefix("./")

    @property
    def secret_count(self) -> int:
        return sum(len(scan.secrets) for scan in self.files.values())

    @property
    def omission_counts(self) -> Counter[str]:
        return Counter(reason.value for reason in self.omitted.values())


def take_snapshot(
    scope: Scope, settings: Settings, finder: SecretFinder, cache: ProjectCache, progress: Progress
) -> Snapshot:
    progress.report("Listing files", 2)
    target = scope.target
    listing = walk(target, settings.own_paths)
    drop_secret_names(listing)
    known = cache.scans.all()
    listed = set(listing.files)
    gone = [path for path in known if path not in listed and target.covers(path)]
    if gone:
        cache.documents.delete(gone)

    reader = Reader(target.root, finder, settings.max_file_bytes)
    paths = narrow(listing, scope, settings)
    stale = [
        path
        for path in paths
        if path == target.name or path not in known or known[path].stamp != (reader.stamp(path) or None)
    ]
    scanned = _scan(stale, reader, target, progress)
    if scanned or gone:
        cache.scans.update(scanned, gone)

    scans = {path: scanned.get(path) or known[path] for path in paths}
    omitted = listing.omitted | {path: scan.omission for path, scan in scans.items() if scan.omission}
    files = {path: scan for path, scan in scans.items() if not scan.omission}
    take = partial(take_snapshot, settings=settings, finder=finder, cache=cache, progress=progress)
    narrowed = partial(narrow, settings=settings)
    return Snapshot(scope, files, omitted, listing.notes, reader, settings.own_paths, narrowed, take)


def narrow(listing: Listing, scope: Scope, settings: Settings) -> list[str]:
    """Apply the patterns, recording in `listing` what they leave out and which of them did nothing."""
    kept = set(listing.files)
    if scope.include:
        # A list of negations alone means "everything but these".
        everything = ["**"] if all(pattern.startswith("!") for pattern in scope.include) else []
        kept, unmatched = select([*everything, *scope.include], listing.files, scope.target)
        listing.notes += _unmatched_notes("include", unmatched, listing, scope)
    excluded, unmatched = select(scope.exclude, listing.files, scope.target)
    listing.notes += _unmatched_notes("exclude", unmatched, listing, scope)
    kept -= excluded
    root = scope.target.root
    for folder, patterns in ((root, settings.exclude_patterns), *settings.project_excludes):
        prefix = "" if folder == root else root.relative_to(folder).as_posix() + "/"
        chosen, _ = select(patterns, (prefix + path for path in kept), Target(folder, folder))
        kept -= {path.removeprefix(prefix) for path in chosen}
    listing.omitted |= {path: Omission.EXCLUDED for path in listing.files if path not in kept}
    return [path for path in listing.files if path in kept]


def _unmatched_notes(kind: str, patterns: list[str], listing: Listing, scope: Scope) -> list[str]:
    notes = [_unmatched_note(kind, pattern, listing, scope) for pattern in patterns[:_MOST_PATTERN_NOTES]]
    more = len(patterns) - len(notes)
    return [*notes, f"Neither did {more:,} more {kind} patterns."] if more else notes


def drop_secret_names(listing: Listing) -> None:
    """A path goes everywhere that its file does, and cannot be masked."""
    every_name = " ".join(listing.files)
    for start, end, _ in find_provider_tokens(every_name, every_name.encode("ascii", "replace")):
        token = every_name[start:end]
        listing.omitted |= {
            path.replace(token, MASK): Omission.PRIVATE for path in listing.files if token in path
        }
        listing.files = [path for path in listing.files if token not in path]


def _unmatched_note(kind: str, pattern: str, listing: Listing, scope: Scope) -> str:
    left_out, _ = select([pattern.removeprefix("!")], listing.omitted, scope.target)
    reasons = ", ".join(sorted({listing.omitted[path] for path in left_out}))
    matched = f"only files that are left out anyway ({reasons})" if reasons else "nothing"
    return f"The {kind} pattern {pattern} matched {matched}."


def _scan(paths: list[str], reader: Reader, target: Target, progress: Progress) -> dict[str, Scan]:
    def scan_batch(worker: Worker | None, batch: list[str]) -> dict[str, Scan]:
        with suppress(WorkerFailed):
            if worker:
                return reader.scan_all(batch, target.name, worker.run)
        return reader.scan_all(batch, target.name)

    batches = [paths[start : start + _BATCH] for start in range(0, len(paths), _BATCH)]
    scans: dict[str, Scan] = {}
    with Pool(min(_MAX_WORKERS, CORES, len(paths) // _FILES_WORTH_A_WORKER)) as pool:
        for scanned in pool.map(scan_batch, batches, ahead=len(batches)):
            scans |= scanned
            progress.report(
                f"Reading {counted(len(paths), 'file')}: {len(scans) / len(paths):.0%}",
                5 + 15 * len(scans) / len(paths),
            )
    return scans
