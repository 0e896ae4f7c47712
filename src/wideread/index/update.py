"""Bringing the index up to date with a snapshot. Only new and changed files are parsed."""

import logging
from collections.abc import Iterator

from wideread.domain.progress import Progress
from wideread.domain.text import counted, some_of
from wideread.index.documents import Text, document_of, parsed_documents
from wideread.index.extract import stamp_of
from wideread.store.documents import Document, Documents
from wideread.workers import CORES, Pool, Worker, WorkerFailed
from wideread.workspace.snapshot import Snapshot

log = logging.getLogger(__name__)

_BATCH_BYTES = 512 * 1024
# More would only wait for the one writer.
_MAX_WORKERS = 3


def version_of(snapshot: Snapshot, path: str) -> str:
    return stamp_of(snapshot.files[path].digest)


def update_index(snapshot: Snapshot, documents: Documents, progress: Progress) -> None:
    indexed = documents.versions()
    stale = [path for path in snapshot.files if indexed.get(path) != version_of(snapshot, path)]
    log.debug("Parsing %d of %d files", len(stale), len(snapshot.files))
    unparsed = []

    def parse(worker: Worker, texts: list[Text]) -> list[Document]:
        try:
            return worker.run(parsed_documents, texts)
        except WorkerFailed:
            if len(texts) > 1:
                return [document for text in texts for document in parse(worker, [text])]
            unparsed.append(texts[0].path)
            return [document_of(texts[0], [])]

    done = 0
    with Pool(min(_MAX_WORKERS, CORES)) as pool:
        for parsed in pool.map(parse, _batches(snapshot, stale), ahead=4):
            documents.put(parsed)
            done += len(parsed)
            progress.report(
                f"Indexing {counted(len(stale), 'file')}: {done / len(stale):.0%}",
                20 + 15 * done / len(stale),
            )
    if unparsed:
        snapshot.notes.append(f"The parser failed on {some_of(unparsed)}; only the text is searched.")


def _batches(snapshot: Snapshot, paths: list[str]) -> Iterator[list[Text]]:
    batch: list[Text] = []
    size = 0
    for path in paths:
        batch.append(Text(path, version_of(snapshot, path), snapshot.load(path).text))
        size += len(batch[-1].text)
        if size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
