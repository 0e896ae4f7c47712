"""The public samples, against the answers of their upstream tests."""

import json
import shutil

import pytest

from tests.features.dependencies.packages.inventories import SAMPLES, inventory_of
from wideread.features.dependencies.packages.model import Provenance

CASES = sorted(path.parent.name for path in SAMPLES.glob("*/expected.json"))
# Upstream cut these down by hand, or left out a file, so they refer to what is not there.
TRIMMED = {"cargo-build-string", "pnpm-v5-peers", "pnpm-v9-peers", "requirements-pip-example", "vuln-cargo"}


def rows(packages):
    return sorted(
        [package.ecosystem, package.name, package.version or package.lower_bound or ""]
        for package in packages
    )


@pytest.mark.parametrize("case", CASES)
def test_a_sample_gives_its_known_packages(project, case):
    shutil.copytree(SAMPLES / case, project.root, dirs_exist_ok=True)
    expected = json.loads((SAMPLES / case / "expected.json").read_text(encoding="utf-8"))
    inventory = inventory_of(project.root)

    wanted = [[kind, name, version or ""] for kind, name, version in expected["packages"]]
    assert rows(inventory.packages) == sorted(wanted)
    if "dev_only" in expected:
        assert rows(package for package in inventory.packages if package.dev) == sorted(expected["dev_only"])
    assert bool(inventory.problems) == (case in TRIMMED)
    for package in inventory.packages:
        assert package.origin is (
            Provenance.GIT if package.name.startswith("hanami") else Provenance.REGISTRY
        )
        line = (project.root / package.file).read_text(encoding="utf-8").split("\n")[package.line - 1]
        assert package.name.rpartition("/")[2] in line or case in ("maven-properties",) or "alias" in case


@pytest.mark.parametrize("case", CASES)
def test_a_bom_crlf_and_utf16_change_nothing(project, case):
    texts = {path.name: path.read_text(encoding="utf-8") for path in (SAMPLES / case).iterdir()}
    clean = inventory_of(project.write(texts).root)
    for encoding in ("utf-8-sig", "utf-16"):
        project.write({name: text.replace("\n", "\r\n").encode(encoding) for name, text in texts.items()})
        assert inventory_of(project.root) == clean
