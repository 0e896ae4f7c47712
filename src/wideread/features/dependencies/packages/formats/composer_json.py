"""composer.json."""

import re

from wideread.features.dependencies.packages.formats.parsed import Entry, Parsed, Source
from wideread.features.dependencies.packages.formats.values import from_json, string, table


def parse(source: Source) -> Parsed:
    document = from_json(source.text)
    parsed = Parsed(project=string(document, "name"))
    for section in ("require", "require-dev"):
        for name, value in table(document, section).items():
            # A name with no vendor is PHP itself, or an extension.
            if "/" in name:
                requested = string(value)
                pin = re.fullmatch(r"=*\s*(v?\d+(?:\.\d+){1,3}(?:-(?!dev)[\w.]+)?)", requested)
                line, dev = source.line_of(f'"{section}"', f'"{name}"'), section == "require-dev"
                parsed.add(
                    Entry(name, pin[1] if pin else None, line, requested=requested, direct=True, dev=dev)
                )
    return parsed
