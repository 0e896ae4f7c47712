"""Whether time grows faster than the bytes read, from Django to Home Assistant. Linux only.

usage: .venv/bin/python -m benchmarks.scale [ROUNDS]
"""

import statistics
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from pathlib import Path

from benchmarks.corpus import CORPUS, release
from benchmarks.measure import WIDEREAD, Cost, measure

QUESTION = "How are passwords hashed?"


def home_assistant() -> Path:
    """From its wheel, which has the translations: four files in five."""
    tree = CORPUS / "homeassistant-2026.11.0-wheel"
    if not tree.exists():
        with tempfile.TemporaryDirectory(dir=CORPUS) as scratch:
            download = "download --quiet --no-deps --only-binary :all: --python-version 3.14.2".split()
            command = [sys.executable, "-m", "pip", *download, "homeassistant==2026.11.0"]
            subprocess.run(command, cwd=scratch, check=True)
            unpacked = Path(scratch) / "tree"
            with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
                wheel.extractall(unpacked)
            for step in (["init", "-q"], ["add", "-Af"]):
                subprocess.run(["git", *step], cwd=unpacked, check=True)
            unpacked.rename(tree)
    return tree


def one_round(tree: Path, rules: str) -> tuple[float, dict[str, Cost]]:
    """The megabytes that are read, and what each command costs."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)

        def run(home: str, *arguments: str) -> Cost:
            variables = {"WIDEREAD_HOME": str(scratch / home), "XDG_CACHE_HOME": rules}
            return measure([WIDEREAD, *arguments], tree, scratch, variables)

        costs = {
            "first locate": run("locate", "locate", QUESTION),
            "warm locate": run("locate", "locate", QUESTION),
            "cold pack": run("pack", "pack", "--all"),
        }
        return (scratch / "stdout").stat().st_size / 1e6, costs


def main() -> None:
    trees = {"Django": release("django==5.2.7"), "Home Assistant": home_assistant()}
    costs, megabytes = defaultdict(list), {}
    with tempfile.TemporaryDirectory() as rules:
        one_round(release("axios@1.6.0"), rules)  # It compiles the secret rules.
        for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 3):
            for project, tree in trees.items():
                megabytes[project], measured = one_round(tree, rules)
                for command, cost in measured.items():
                    costs[command, project].append(cost)
    print("| Command | Project | MB read | Seconds | Seconds per 100 MB | Peak MiB |")
    for (command, project), each in sorted(costs.items()):
        seconds, size = statistics.median(cost.seconds for cost in each), megabytes[project]
        peak = max(cost.mebibytes for cost in each)
        print(
            f"| {command} | {project} | {size:.0f} | {seconds:.1f} | {100 * seconds / size:.1f} | {peak:.0f} |"
        )


if __name__ == "__main__":
    main()
