"""What Cargo.toml says: where a package's crates start, and which other crates it can name."""

import re
from typing import NamedTuple

from wideread.formats.tables import Table, strings, table
from wideread.languages.project import Project, folder_of, join, upwards

_USUAL_ROOTS = re.compile(
    r"build\.rs|src/(?:lib|main)\.rs|(?:src/bin|tests|examples|benches)/[^/]+(?:/main)?\.rs"
)
_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")


class CargoDependency(NamedTuple):
    """A crate that a package depends on."""

    package: str
    folder: str | None
    """The folder of its Cargo.toml, if it is named by a path."""


class CargoPackage(NamedTuple):
    """What one Cargo.toml declares."""

    folder: str
    library: str
    named_roots: list[str]
    dependencies: dict[str, CargoDependency]
    """By the name that code uses. The package's own library is one of them."""
    is_2015: bool

    def starts_a_crate(self, path: str) -> bool:
        inside = path.removeprefix(self.folder and self.folder + "/")
        return path in (self.library, *self.named_roots) or _USUAL_ROOTS.fullmatch(inside) is not None


def packages_of(project: Project) -> dict[str, CargoPackage]:
    """Return the project's packages by their folders."""
    manifests = {folder_of(path): project.toml(path) for path in project.named("Cargo.toml")}
    return {
        folder: _package(folder, manifests) for folder in manifests if table(manifests[folder], "package")
    }


def _package(folder: str, manifests: dict[str, Table]) -> CargoPackage:
    manifest = manifests[folder]
    name = "".join(strings(table(manifest, "package").get("name")))
    library = table(manifest, "lib")
    dependencies = _dependencies(folder, manifests)
    dependencies["".join(strings(library.get("name"))) or name.replace("-", "_")] = CargoDependency(
        name, folder
    )
    lists = (manifest.get(kind) for kind in ("bin", "test", "example", "bench"))
    targets = [table(target) for listed in lists if isinstance(listed, list) for target in listed]
    return CargoPackage(
        folder,
        join(folder, *(strings(library.get("path")) or ["src/lib.rs"])),
        [join(folder, path) for target in targets for path in strings(target.get("path"))],
        dependencies,
        table(manifest, "package").get("edition", "2015") == "2015",
    )


def _dependencies(folder: str, manifests: dict[str, Table]) -> dict[str, CargoDependency]:
    top = next((above for above in upwards(folder) if "workspace" in manifests.get(above, {})), folder)
    shared = table(manifests[top], "workspace", "dependencies")
    patches = table(manifests[top], "patch", "crates-io")
    sections = [manifests[folder], *table(manifests[folder], "target").values()]
    found = {}
    for listed in (table(section, kind) for section in sections for kind in _DEPENDENCY_TABLES):
        for key, value in listed.items():
            base, entry = (
                (top, table(shared, key)) if table(value).get("workspace") else (folder, table(value))
            )
            package = "".join(strings(entry.get("package"))) or key
            if "path" not in entry:
                base, entry = top, table(patches, package)
            home = next((join(base, path) for path in strings(entry.get("path"))), None)
            renamed = table(manifests.get(home or "?"), "lib").get("name") if package == key else None
            found["".join(strings(renamed)) or key.replace("-", "_")] = CargoDependency(package, home)
    return found
