"""Turning files into the documents of the index. It runs in worker processes, so it imports little."""

from typing import NamedTuple

from wideread.domain.symbols import Symbol
from wideread.index.terms import terms_of
from wideread.store.documents import Document


class IndexedText(NamedTuple):
    """A file's text on its way to a worker, with the version to store it under."""

    path: str
    version: str
    text: str


def parsed_documents(texts: list[IndexedText]) -> list[Document]:
    from wideread.languages.parse import find_symbols

    return [document_of(file, find_symbols(file.path, file.text)) for file in texts]


def document_of(source: IndexedText, symbols: list[Symbol]) -> Document:
    fields = {
        "path": source.path,
        "definitions": " ".join(symbol.name for symbol in symbols),
        "body": source.text,
    }
    terms = {field: terms_of(text) for field, text in fields.items()}
    return Document.of(source.path, source.version, symbols, terms)
