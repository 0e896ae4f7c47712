"""Wall time and peak memory beside repomix 1.19, on Django, taking turns in one run. Linux only.

usage: .venv/bin/python -m benchmarks.speed PATH_TO_REPOMIX [ROUNDS]

repomix needs Node 22: `npm install --prefix FOLDER repomix@1.19.0`.
"""

import math
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.measure import WIDEREAD, Cost, measure
from benchmarks.stdio import serving

QUESTION = "How are passwords hashed?"
CHANGED_FILE = "django/utils/text.py"
PEERS = {
    "cold pack": "repomix",
    "very first pack": "repomix",
    "first locate": "repomix --compress",
    "warm ask": "repomix, warm",
    "locate in a server": "repomix, warm",
    "--help": "repomix --help",
}


def one_round(repomix: str, tree: Path, scratch: Path) -> dict[str, Cost]:
    def variables(home: str) -> dict[str, str]:
        folders = {"WIDEREAD_HOME": str(scratch / home), "XDG_CACHE_HOME": str(scratch / "rules")}
        return folders | {"HOME": str(scratch), "WIDEREAD_MODELS": "none"}

    def ours(home: str, *arguments: str) -> Cost:
        return measure([WIDEREAD, *arguments], tree, scratch, variables(home))

    def theirs(*arguments: str, cache: str = "0") -> Cost:
        command = [repomix, "--quiet", "--output", str(scratch / "repomix.xml"), *arguments]
        return measure(command, tree, scratch, {"REPOMIX_TOKEN_CACHE": cache})

    return {
        "very first pack": ours("very-first", "pack", "--all"),  # It compiles the secret rules.
        "cold pack": ours("pack", "pack", "--all"),
        "repomix": theirs(),
        "first locate": ours("locate", "locate", QUESTION),
        "repomix --compress": theirs("--compress"),
        "repomix, filling its token cache": theirs(cache="1"),
        "warm ask": ours("locate", "ask", QUESTION),
        "repomix, warm": theirs(cache="1"),
        "locate in a server": locate_after_a_change(tree, variables("locate")),
        "--help": ours("help", "--help"),
        "repomix --help": measure([repomix, "--help"], tree, scratch, {}),
    }


def locate_after_a_change(tree: Path, variables: dict[str, str]) -> Cost:
    with serving([WIDEREAD, "serve"], tree, variables) as request:
        request("tools/call", {"name": "locate", "arguments": {"question": "Where are URLs resolved?"}})
        name = f"added_at_{time.time_ns()}"
        with open(tree / CHANGED_FILE, "a", encoding="utf-8") as file:
            file.write(f"\n\ndef {name}():\n    pass\n")
        started = time.perf_counter()
        result = request("tools/call", {"name": "locate", "arguments": {"question": f"What calls {name}?"}})
        seconds = time.perf_counter() - started
    assert result["structuredContent"]["files"][0]["path"] == CHANGED_FILE
    return Cost(seconds, math.nan)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    repomix, costs = os.path.abspath(sys.argv[1]), defaultdict(list)
    with tempfile.TemporaryDirectory() as copy:
        tree = shutil.copytree(release("django==5.2.7"), Path(copy) / "django", symlinks=True)
        for _ in range(int(sys.argv[2]) if len(sys.argv) > 2 else 5):
            with tempfile.TemporaryDirectory() as scratch:
                for name, cost in one_round(repomix, tree, Path(scratch)).items():
                    costs[name].append(cost)
    seconds = {name: statistics.median(cost.seconds for cost in each) for name, each in costs.items()}
    peak = {name: max(cost.mebibytes for cost in each) for name, each in costs.items()}
    print("| Ours | Seconds | Peak MiB | Peer | Seconds | Peak MiB | Ratio |")
    for ours, peer in PEERS.items():
        both = " | ".join(f"{name} | {seconds[name]:.2f} | {peak[name]:.0f}" for name in (ours, peer))
        print(f"| {both} | {seconds[ours] / seconds[peer]:.2f} |")


if __name__ == "__main__":
    main()
