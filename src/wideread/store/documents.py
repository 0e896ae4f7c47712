"""The search index: each file's symbols, and its terms in FTS5."""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Literal, NamedTuple, get_args

from wideread.domain.symbols import Symbol
from wideread.store.database import decoding, transaction

IndexField = Literal["path", "definitions", "body"]
FIELDS: tuple[IndexField, ...] = get_args(IndexField)
TOKENIZER = "porter ascii"

# A table for each field, so that each is measured against its own length. They hold no text, and
# FTS5 can then remove a row only if it is given the same terms again: `documents.terms` keeps them.
SCHEMA = [
    """CREATE TABLE documents (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        version TEXT NOT NULL,
        symbols TEXT NOT NULL,
        terms BLOB NOT NULL
    )""",
    "CREATE INDEX document_versions ON documents (path, version)",
    *(
        f"CREATE VIRTUAL TABLE {field}_terms USING fts5(terms, content='', tokenize='{TOKENIZER}')"
        for field in FIELDS
    ),
]


class Document(NamedTuple):
    """A file in the form in which it is stored. Workers make these, so that the one writer does least."""

    path: str
    version: str
    symbols: str
    packed_terms: bytes
    terms: Mapping[str, bytes]

    @classmethod
    def of(cls, path: str, version: str, symbols: list[Symbol], terms: Mapping[str, bytes]) -> "Document":
        packed = zlib.compress(b"\n".join(terms[field] for field in FIELDS), level=1)
        return cls(path, version, json.dumps(symbols, separators=(",", ":")), packed, terms)


class Documents:
    """The tables of the search index."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def versions(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT path, version FROM documents"))

    def symbols(self, path: str, version: str) -> list[Symbol]:
        query = "SELECT symbols FROM documents WHERE path = ? AND version = ?"
        row = self._db.execute(query, (path, version)).fetchone()
        with decoding():
            return [Symbol(*fields) for fields in json.loads(row[0])] if row else []

    def put(self, documents: list[Document]) -> None:
        with transaction(self._db):
            for document in documents:
                self._delete(document.path)
                row = self._db.execute("INSERT INTO documents VALUES (NULL,?,?,?,?)", document[:-1]).lastrowid
                for field, terms in document.terms.items():
                    self._db.execute(f"INSERT INTO {field}_terms (rowid, terms) VALUES (?,?)", (row, terms))

    def delete(self, paths: Iterable[str]) -> None:
        with transaction(self._db):
            for path in paths:
                self._delete(path)
            # FTS5 keeps a deleted row's terms until it merges the segments that hold them.
            for field in FIELDS:
                self._db.execute(f"INSERT INTO {field}_terms ({field}_terms) VALUES ('optimize')")

    def unchanging(self) -> AbstractContextManager[None]:
        """Hold the index still, as other processes write too. Only then do row ids from two queries agree."""
        return transaction(self._db, write=False)

    def paths(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, path FROM documents"))

    def paths_with(self, term: str) -> set[str]:
        query = (
            "SELECT path FROM documents WHERE id IN (SELECT rowid FROM body_terms WHERE body_terms MATCH ?)"
        )
        return {path for (path,) in self._db.execute(query, (f'"{term}"',))}

    def paths_defining(self, term: str) -> list[str]:
        rows = "SELECT rowid FROM definitions_terms WHERE definitions_terms MATCH ?"
        query = f"SELECT path FROM documents WHERE id IN ({rows}) ORDER BY path"
        return [path for (path,) in self._db.execute(query, (f'"{term}"',))]

    def frequencies(self, field: IndexField, phrase: str, total: int) -> list[tuple[int, float]]:
        """For each row that has `phrase`, BM25's frequency part. `total` is the number of rows."""
        return term_frequencies(self._db, f"{field}_terms", phrase, total)

    def _delete(self, path: str) -> None:
        found = self._db.execute("SELECT id, terms FROM documents WHERE path = ?", (path,)).fetchone()
        if found:
            for field, terms in _unpack(found[1]):
                command = f"INSERT INTO {field}_terms ({field}_terms, rowid, terms) VALUES ('delete',?,?)"
                self._db.execute(command, (found[0], terms))
            self._db.execute("DELETE FROM documents WHERE id = ?", (found[0],))


def term_frequencies(db: sqlite3.Connection, table: str, phrase: str, total: int) -> list[tuple[int, float]]:
    """FTS5's BM25 with its rarity factor divided out.

    That factor is next to zero for a term in half of the rows, which in a small project is most terms.
    """
    quoted = '"' + phrase.replace('"', '""') + '"'
    rows = db.execute(f"SELECT rowid, bm25({table}) FROM {table} WHERE {table} MATCH ?", (quoted,)).fetchall()
    rarity = math.log((total - len(rows) + 0.5) / (len(rows) + 0.5))
    divisor = -rarity if rarity > 0 else -1e-6
    return [(row, score / divisor) for row, score in rows]


def _unpack(terms: bytes) -> Iterable[tuple[IndexField, bytes]]:
    with decoding():
        return list(zip(FIELDS, zlib.decompress(terms).split(b"\n"), strict=True))
