"""setup.cfg, which often holds only the settings of other tools."""

from dataclasses import replace

from wideread.features.dependencies.packages.formats import python
from wideread.features.dependencies.packages.formats.parsed import Parsed, Source
from wideread.features.dependencies.packages.formats.values import from_ini, sounds_like_dev

_EXTRAS = "options.extras_require"


def parse(source: Source) -> Parsed:
    config, parsed, bad = from_ini(source.text if "[options" in source.text else ""), Parsed(), []
    parsed.project = config.get("metadata", "name", fallback="")
    lists = [("options", "install_requires", False), ("options", "tests_require", True)]
    if config.has_section(_EXTRAS):
        lists += [(_EXTRAS, name, sounds_like_dev(name)) for name in config.options(_EXTRAS)]
    for section, key, dev in lists:
        value = config.get(section, key, fallback="")
        if value.strip().startswith("file:") or "%(" in value:
            parsed.unseen.append(f"its {key} is kept elsewhere, and is not followed")
            continue
        for _, entry in python.requirements_in(value, 1):
            line = source.line_of(f"[{section}]", f"\n{key}", entry.name if entry else "")
            if entry:
                parsed.add(replace(entry, line=line, direct=True, dev=dev))
            else:
                bad.append(line)
    parsed.cannot_read(bad)
    parsed.says_nothing = not parsed.entries
    return parsed
