"""The scripts inside a Vue, Svelte or Astro file."""

import re
from collections.abc import Iterator

from wideread.languages.imports import Statement, one_line
from wideread.languages.javascript import TSX, TYPESCRIPT
from wideread.languages.record import Language

_BLOCK = re.compile(
    rb"\A\s*+---(?P<front_matter>.*?)^---|<!--.*?(?:-->|\Z)"
    rb"""|<script(?![\w-])(?P<attributes>(?>(?:"[^"]*+"|'[^']*+'|[^>"'])*))"""
    rb"(?:(?<=/)>|>(?P<code>.*?)(?:</script|\Z)|.*)",
    re.S | re.M,
)
_SOURCE = re.compile(rb"""\ssrc=["']([^"']+)""")
_WITH_JSX = re.compile(rb"""\slang=["']?[jt]sx""")
_NOT_A_SCRIPT = re.compile(
    rb"""\s(?:type|lang)=["']?+(?!module|(?:text/|application/)?(?:java|type)script|[jt]sx?\b)"""
)
# In Svelte, `$name` reads the store `name`, unless it is a rune, a member or the start of a string.
_STORE_SIGN = re.compile(
    rb"""(?<![\w$'"`])(?<![^.]\.)\$(?=\w)(?!(?:state|derived|effect|props|bindable|inspect|host)\b)"""
)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def scripts_in(path: str, source: bytes) -> tuple[Language, bytes]:
    """Return the scripts' language, and the file with all else blanked, so that offsets and lines stay true."""
    language, scripts = TYPESCRIPT, bytearray(source.translate(_BLANKS))
    for block in _BLOCK.finditer(source):
        attributes = block["attributes"] or b""
        start, end = block.span("front_matter" if block["front_matter"] else "code")
        if start < end and not _NOT_A_SCRIPT.search(attributes):
            # The semicolon keeps a block from continuing the last statement of the one before it.
            scripts[start - 1 : end] = b";" + source[start:end]
            language = TSX if _WITH_JSX.search(attributes) else language
    return language, _STORE_SIGN.sub(b" ", scripts) if path.endswith(".svelte") else bytes(scripts)


def linked_scripts(text: str) -> Iterator[Statement]:
    """Yield the import that each `<script src>` is."""
    source = text.encode("utf-8", "replace")
    for block in _BLOCK.finditer(source):
        if linked := _SOURCE.search(block["attributes"] or b""):
            line = source.count(b"\n", 0, block.start()) + 1
            yield Statement(linked[1].decode(), line, one_line(f"<script{block['attributes'].decode()}>"))
