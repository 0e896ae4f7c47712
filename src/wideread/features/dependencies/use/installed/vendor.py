"""`vendor`, as Cargo, Go, Composer and Bundler fill it."""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import partial
from posixpath import join

from wideread.features.dependencies.use.installed.copy import Copy
from wideread.features.dependencies.use.installed.disk import Disk

_GO_MODULE = re.compile(r"^# (\S+) v(\S+)$", re.M)


def crates(disk: Disk, folder: str) -> Iterator[Copy]:
    for name in disk.names_in(join(folder, "vendor")):
        path = join(folder, "vendor", name)
        try:
            fields = tomllib.loads(disk.text(join(path, "Cargo.toml")))
            package, library = dict(fields["package"]), dict(fields.get("lib", {}))
        except (ValueError, KeyError, TypeError, RecursionError):
            continue
        yield Copy(
            str(package.get("name")),
            str(package.get("version")),
            licences=(str(package["license"]),) if "license" in package else (),
            modules=(str(library["name"]),) if "name" in library else (),
            size=partial(disk.size_of, path),
        )


def go_modules(disk: Disk, folder: str) -> Iterator[Copy]:
    """A module states no licence but in prose."""
    for name, version in _GO_MODULE.findall(disk.text(join(folder, "vendor/modules.txt"))):
        yield Copy(name, version, size=partial(disk.size_of, join(folder, "vendor", name)))


def composer_packages(disk: Disk, folder: str) -> Iterator[Copy]:
    try:
        listed = json.loads(disk.text(join(folder, "vendor/composer/installed.json")))
        packages = [dict(each) for each in (listed["packages"] if isinstance(listed, dict) else listed)]
    except (ValueError, KeyError, TypeError, RecursionError):
        return
    for fields in packages:
        name, stated = str(fields.get("name")), fields.get("license")
        yield Copy(
            name,
            str(fields.get("version")),
            licences=(" OR ".join(map(str, stated)),) if stated and isinstance(stated, list) else (),
            size=partial(disk.size_of, join(folder, "vendor", name)),
        )


def gems(disk: Disk, folder: str) -> Iterator[Copy]:
    """A specification is Ruby code, so it is only searched."""
    bundle = join(folder, "vendor/bundle/ruby")
    for home in (join(bundle, version) for version in disk.names_in(bundle)):
        for file in disk.names_in(join(home, "specifications")):
            text = disk.text(join(home, "specifications", file))
            name, version, stated = (_strings(text, field) for field in ("name", "version", "licenses"))
            if name and version:
                size = partial(disk.size_of, join(home, "gems", file.removesuffix(".gemspec")))
                yield Copy(name[0], version[0], (" AND ".join(stated),) if stated else (), size=size)


def _strings(specification: str, field: str) -> list[str]:
    line = re.search(rf"^[ \t]*s\.{field} = (.*)", specification, re.M)
    return re.findall(r'"([^"]*)"', line[1]) if line else []
