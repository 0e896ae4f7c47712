"""`analyze` beside lizard 1.26.2 on Django: agreement on complexity, then time and memory. Linux only.

usage: .venv/bin/python -m benchmarks.analyze PATH_TO_LIZARD [ROUNDS]

With 0 rounds, only the agreement. Install the peer apart: `pip install lizard==1.26.2`.
"""

import csv
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.measure import WIDEREAD, Cost, measure
from wideread.code.metrics.files import METRICS
from wideread.domain.symbols import Function
from wideread.languages.parse import parse

PEER_ARGUMENTS = ["--languages", "python", "--ignore_warnings", "-1"]
Key = tuple[str, int]


def theirs(lizard: str, tree: Path) -> dict[Key, int]:
    command = [lizard, *PEER_ARGUMENTS, "--csv", "."]
    output = subprocess.run(command, cwd=tree, env={}, check=True, capture_output=True, text=True).stdout
    return {(row[6].removeprefix("./"), int(row[9])): int(row[1]) for row in csv.reader(output.splitlines())}


def ours(tree: Path, paths: set[str]) -> dict[Key, Function]:
    found = {}
    for path in sorted(paths):
        text = (tree / path).read_text(encoding="utf-8", errors="replace")
        found |= {(path, each.line): each for each in METRICS.run(path, text, parse(path, text)).functions}
    return found


def agreement(lizard: str, tree: Path) -> None:
    """A function that we miss counts against us."""
    peer = theirs(lizard, tree)
    own = ours(tree, {path for path, _ in peer})
    for name, prefix in (("All of Django", ""), ("The package", "django/")):
        keys = [key for key in peer if key[0].startswith(prefix)]
        gaps = Counter(abs(own[key].complexity - peer[key]) if key in own else None for key in keys)
        extra = sum(key[0].startswith(prefix) and key not in peer for key in own)
        print(
            f"{name}: of lizard's {len(keys):,} functions, {gaps[0] / len(keys):.2%} are equal and "
            f"{(gaps[0] + gaps[1]) / len(keys):.2%} within 1. We miss {gaps[None]} and add {extra}."
        )
    for key in sorted(key for key in peer if key not in own or abs(own[key].complexity - peer[key]) > 1):
        print(f"  {key[0]}:{key[1]} lizard {peer[key]}, ours {own[key].complexity if key in own else None}")


def one_round(lizard: str, tree: Path, scratch: Path, rules: str) -> dict[str, Cost]:
    variables = {"WIDEREAD_HOME": str(scratch / "home"), "XDG_CACHE_HOME": rules, "WIDEREAD_MODELS": "none"}
    return {
        "cold `analyze`": measure([WIDEREAD, "analyze"], tree, scratch, variables),
        "lizard": measure([lizard, *PEER_ARGUMENTS, "."], tree, scratch, {}),
        "warm `analyze`": measure([WIDEREAD, "analyze"], tree, scratch, variables),
    }


def speed(lizard: str, tree: Path, rounds: int) -> None:
    costs = defaultdict(list)
    with tempfile.TemporaryDirectory() as rules:
        # The secret rules are compiled once for a user, not for each project.
        measure([WIDEREAD, "pack", "LICENSE"], tree, Path(rules), {"XDG_CACHE_HOME": rules})
        for _ in range(rounds):
            with tempfile.TemporaryDirectory() as scratch:
                for name, cost in one_round(lizard, tree, Path(scratch), rules).items():
                    costs[name].append(cost)
    seconds = {name: statistics.median(cost.seconds for cost in each) for name, each in costs.items()}
    print("| Command | Seconds | Peak MiB | Ratio to lizard |")
    for name, each in costs.items():
        peak = max(cost.mebibytes for cost in each)
        print(f"| {name} | {seconds[name]:.2f} | {peak:.0f} | {seconds[name] / seconds['lizard']:.2f} |")


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    lizard, tree = os.path.abspath(sys.argv[1]), release("django==5.2.7")
    agreement(lizard, tree)
    if rounds := int(sys.argv[2]) if len(sys.argv) > 2 else 3:
        speed(lizard, tree, rounds)


if __name__ == "__main__":
    main()
