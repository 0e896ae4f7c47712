"""Time and peak memory to read lockfiles of 5,000 packages, and of a tenth of that. Linux only.

usage: .venv/bin/python -m benchmarks.lockfiles [PACKAGES]

Each is read in a new process. The time is that of the processor, from the snapshot to the inventory.
The peer is the bare parser of the file's syntax, which finds no packages and masks no secrets.
"""

import json
import random
import sys
import tempfile
import time
import tomllib
from base64 import b64encode
from collections.abc import Callable
from pathlib import Path

import yaml

from benchmarks.measure import measure
from wideread.domain.progress import Progress
from wideread.features.dependencies.packages.inventory import read_inventory
from wideread.index.index import Index
from wideread.redaction.redactor import Redactor
from wideread.settings import load_settings
from wideread.store.project_cache import project_cache
from wideread.workspace.roots import Roots
from wideread.workspace.scope import Scope
from wideread.workspace.snapshot import take_snapshot

Needs = dict[str, list[str]]
CHANCE = random.Random(0)


def digest() -> str:
    return "sha512-" + b64encode(CHANCE.randbytes(64)).decode()


def address(name: str) -> str:
    return f"https://registry.example/{name}/-/{name}-1.0.0.tgz"


def npm(needs: Needs) -> str:
    packages = {
        f"node_modules/{name}": {"version": "1.0.0", "resolved": address(name), "integrity": digest()}
        | {"dependencies": dict.fromkeys(needed, "^1")}
        for name, needed in needs.items()
    }
    return json.dumps({"packages": {"": {"dependencies": {"p0": "^1"}}, **packages}}, indent=2)


def yarn(needs: Needs) -> str:
    return "\n".join(
        f'{name}@^1:\n  version "1.0.0"\n  resolved "{address(name)}"\n  integrity {digest()}\n  dependencies:\n'
        + "".join(f'    {each} "^1"\n' for each in needed)
        for name, needed in needs.items()
    )


def pnpm(needs: Needs) -> str:
    document = {
        "lockfileVersion": "9.0",
        "importers": {".": {"dependencies": {"p0": {"specifier": "^1", "version": "1.0.0"}}}},
        "packages": {f"{name}@1.0.0": {"resolution": {"integrity": digest()}} for name in needs},
        "snapshots": {
            f"{name}@1.0.0": {"dependencies": dict.fromkeys(needs[name], "1.0.0")} for name in needs
        },
    }
    return yaml.dump(document, Dumper=yaml.CSafeDumper)


def uv(needs: Needs) -> str:
    return "\n".join(
        f'[[package]]\nname = "{name}"\nversion = "1.0.0"\nsource = {{ registry = "https://index.example" }}\n'
        + "dependencies = [\n"
        + "".join(f'  {{ name = "{each}" }},\n' for each in needed)
        + "]\nwheels = [\n"
        + "".join(f'  {{ url = "{address(name)}", hash = "{digest()}", size = 9 }},\n' for _ in range(5))
        + "]\n"
        for name, needed in needs.items()
    )


FORMATS: dict[str, tuple[Callable[[Needs], str], Callable[[str], object] | None]] = {
    "package-lock.json": (npm, json.loads),
    "yarn.lock": (yarn, None),
    "pnpm-lock.yaml": (pnpm, lambda text: yaml.load(text, yaml.CSafeLoader)),
    "uv.lock": (uv, tomllib.loads),
}


def read_here(home: str) -> None:
    settings = load_settings({"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1"})
    root, progress, redactor = Path.cwd(), Progress(), Redactor(settings.rules_dir)
    redactor.find("Loading the rules costs the same for any file.")
    with project_cache(settings.cache_dir, root, settings.max_index_bytes) as cache:
        started = time.process_time()
        snapshot = take_snapshot(Scope(Roots.of([root]).resolve(".")), settings, redactor, cache, progress)
        inventory = read_inventory(Index(snapshot, cache.documents, progress), progress)
    print(len(inventory.packages), len(inventory.problems), time.process_time() - started)


def run(name: str, count: int, scratch: Path) -> float:
    write, peer = FORMATS[name]
    text = write(
        {
            f"p{n}": [f"p{(n + 1) % count}", *(f"p{k}" for k in CHANCE.sample(range(count), 3))]
            for n in range(count)
        }
    )
    folder = Path(tempfile.mkdtemp(dir=scratch))
    (folder / name).write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "benchmarks.lockfiles", "--read", str(scratch / "home")]
    cost = measure(command, folder, scratch, {"PYTHONPATH": str(Path(__file__).parents[1])})
    found, problems, seconds = map(float, (scratch / "stdout").read_text(encoding="utf-8").split())
    if (found, problems) != (count, 0):
        sys.exit(f"{name}: {found:g} packages of {count}, and {problems:g} problems")
    row = (
        f"{name:18} {count:7,} packages {len(text) / 1e6:5.1f} MB {seconds:6.2f} s {cost.mebibytes:4.0f} MiB"
    )
    if peer:
        started = time.process_time()
        peer(text)
        row += f" {seconds / (time.process_time() - started):6.1f} times the bare parser"
    print(row)
    return seconds


def main() -> None:
    if sys.argv[1:2] == ["--read"]:
        return read_here(sys.argv[2])
    count = int(sys.argv[1]) if sys.argv[1:] else 5000
    with tempfile.TemporaryDirectory() as scratch:
        for name in FORMATS:
            small, large = (run(name, size, Path(scratch)) for size in (count // 10, count))
            print(f"{'':18} ten times the packages take {large / small:.1f} times as long")
    return None


if __name__ == "__main__":
    main()
