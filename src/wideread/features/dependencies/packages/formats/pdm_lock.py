"""pdm.lock."""

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Entry, Lines, Parsed, Source
from wideread.features.dependencies.packages.formats.values import (
    TOML_NAMES,
    expect,
    from_toml,
    items,
    required,
    sounds_like_dev,
    string,
    strings,
)


def parse(source: Source) -> Parsed:
    document = from_toml(source.text)
    expect(document, "package", "metadata")
    parsed, lines = Parsed(), Lines(source.text, TOML_NAMES)
    always_needed = set()
    for record in items(document, "package"):
        name, needs = required(record, "name"), strings(record, "dependencies")
        entry = Entry(name, required(record, "version"), lines.take(name), python.origin_in(record))
        entry.registry = next((string(file, "url") for file in items(record, "files")), "")
        groups = strings(record, "groups")
        # Extras are groups too, so only the manifest can tell what a group of another name is for.
        entry.dev = (
            False if "default" in groups else (bool(groups) and all(map(sounds_like_dev, groups))) or None
        )
        entry.needs = [python.name_in(need) for need in needs]
        always_needed |= {python.canonical(python.name_in(need)) for need in needs if ";" not in need}
        parsed.add(entry)
    python.link_by_name(parsed)
    parsed.lacks(always_needed - {python.canonical(entry.name) for entry in parsed.entries.values()})
    if "package" not in document:
        parsed.faults.append("it lists no package, and may be cut off")
    return parsed
