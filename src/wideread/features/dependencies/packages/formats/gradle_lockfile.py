"""gradle.lockfile, and the older files that lock one configuration each."""

import posixpath
import re

from wideread.domain.text import split_lines
from wideread.features.dependencies.packages.formats.parsed import Entry, Parsed, Source

_LOCKED = re.compile(r"([\w.-]+:[\w.-]+):([^\s:=]+)(?:=([\w,-]*))?")
_NOT_SHIPPED = re.compile(
    r"^test|Test|^developmentOnly$|(?i:annotationProcessor|checkstyle|jacoco|^classpath$)"
)


def parse(source: Source) -> Parsed:
    parsed, bad, is_ended = Parsed(), [], False
    name = posixpath.basename(source.path)
    for number, line in enumerate(map(str.strip, split_lines(source.text)), 1):
        if found := _LOCKED.fullmatch(line):
            configurations = (found[3] or name.removesuffix(".lockfile")).split(",")
            parsed.add(Entry(found[1], found[2], number, dev=all(map(_NOT_SHIPPED.search, configurations))))
        elif line.startswith("empty="):
            is_ended = True
        elif line and not line.startswith("#"):
            bad.append(number)
    parsed.cannot_read(bad)
    if name.endswith("gradle.lockfile") and not is_ended:
        parsed.faults.append("it may be cut off, as it does not end with `empty=`")
    return parsed
