"""Bringing the index up to date with a snapshot. Only new and changed files are parsed."""

import logging

from wideread.domain.progress import Progress
from wideread.domain.text import counted, some_of
from wideread.index.documents import IndexedText, document_of, parsed_documents
from wideread.index.extract import stamp_of
from wideread.store.documents import Document, Documents
from wideread.workers import CORES, Pool, Worker, batches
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

    def text_alone(text: IndexedText, _: bool) -> list[Document]:
        unparsed.append(text.path)
        return [document_of(text, [])]

    def parse(worker: Worker, batch: list[IndexedText]) -> list[Document]:
        return worker.run_on_batch(parsed_documents, batch, text_alone)

    texts = (IndexedText(path, version_of(snapshot, path), snapshot.load(path).text) for path in stale)
    done = 0
    with Pool(min(_MAX_WORKERS, CORES)) as pool:
        for parsed in pool.map(parse, batches(texts, lambda text: len(text.text), _BATCH_BYTES), ahead=4):
            documents.put(parsed)
            done += len(parsed)
            progress.report(
                f"Indexing {counted(len(stale), 'file')}: {done / len(stale):.0%}",
                20 + 15 * done / len(stale),
            )
    if unparsed:
        snapshot.note(f"The parser failed on {some_of(unparsed)}; only the text is searched.")
