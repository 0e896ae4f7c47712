"""What git does to a file between the disk and the repository, repeated here without running a filter."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, Self

ATTRIBUTES = ("text", "eol", "crlf", "ident", "working-tree-encoding", "filter")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_GIT_CRYPT = b"\0GITCRYPT\0"
_EXPANDED_ID = re.compile(rb"\$Id:[^$\n]*\$")
_WIDE_ENCODING = re.compile(r"UTF-?(?:16|32)", re.I)
_WORD = re.compile(r"[^\W\d_]+")


class Conversion(NamedTuple):
    """The conversions that a file's attributes ask for."""

    line_ends: bool = False
    ident: bool = False
    encoding: str = ""
    filter: bool = False

    @classmethod
    def of(cls, attributes: Mapping[str, str], *, autocrlf: bool) -> Self:
        """`attributes` holds those that are set."""
        return cls(
            line_ends=autocrlf or not attributes.keys().isdisjoint(("text", "eol", "crlf")),
            ident="ident" in attributes,
            encoding=attributes.get("working-tree-encoding", ""),
            filter="filter" in attributes,
        )

    def to_compare(self, data: bytes) -> bytes:
        """Return a file from the disk in the repository's encoding, and without an expanded `$Id$`."""
        # An editor may have saved as UTF-8 what should be UTF-16, and then it has no NUL.
        if self.encoding and (b"\0" in data or not _WIDE_ENCODING.match(self.encoding)):
            # Git spells UTF-16 with a byte order mark as UTF-16LE-BOM, which Python's UTF-16 reads.
            with suppress(LookupError, ValueError):
                data = data.decode(re.sub(r"(?i)[LB]E-BOM$", "", self.encoding)).encode()
        return _EXPANDED_ID.sub(b"$Id$", data) if self.ident else data

    def stored_forms(self, data: bytes) -> Iterator[bytes]:
        """Yield each blob that a file from the disk may have been stored as, as far as we can tell."""
        yield data
        if any(self):
            converted = self.to_compare(data)
            yield from (converted, converted.replace(b"\r\n", b"\n") if self.line_ends else converted)
        if self.filter:
            digest = hashlib.sha256(data).hexdigest().encode()
            yield b"%sv1\noid sha256:%s\nsize %d\n" % (_LFS_POINTER, digest, len(data))


def is_stand_in(blob: bytes) -> bool:
    """Return True for what Git LFS or git-crypt stores in place of a file."""
    return blob.startswith((_LFS_POINTER, _GIT_CRYPT))


def is_recognisable(stored: str, on_disk: str) -> bool:
    """Return True if a filter has left most of a file's words, so that a diff of the two says something."""
    words, kept = _WORD.findall(stored), set(_WORD.findall(on_disk))
    return sum(word in kept for word in words) * 2 >= len(words)
