"""Wall time and peak memory beside repomix 1.19 and ripgrep, on Django, taking turns in one run. Linux only.

usage: .venv/bin/python -m benchmarks.speed PATH_TO_REPOMIX PATH_TO_RIPGREP [ROUNDS]

repomix needs Node 22: `npm install --prefix FOLDER repomix@1.19.0`.
"""

import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.measure import WIDEREAD, Cost, measure
from benchmarks.stdio import serving

QUESTION = "How are passwords hashed?"
# Each is new to the server when it is asked for.
WORDS = (
    "make_password",
    "slugify",
    "get_object_or_404",
    "resolve_url",
    "bulk_create",
    "parse_date",
    "format_html",
)
CHANGED_FILE = "django/utils/text.py"
PEERS = {
    "cold pack": "repomix",
    "very first pack": "repomix",
    "first locate": "repomix --compress",
    "warm ask": "repomix, warm",
    "locate in a server": "ripgrep",
    "usages in a server": "ripgrep",
    "locate in a server, after a change": "ripgrep",
    "usages in a server, after a change": "ripgrep",
    "--help": "repomix --help",
}


def one_round(repomix: str, ripgrep: str, tree: Path, scratch: Path) -> dict[str, Cost]:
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
        **in_a_server(ripgrep, tree, variables("locate")),
        "--help": ours("help", "--help"),
        "repomix --help": measure([repomix, "--help"], tree, scratch, {}),
    }


def in_a_server(ripgrep: str, tree: Path, variables: dict[str, str]) -> dict[str, Cost]:
    """Return the median time for one word. A change adds a function, which the next call must find."""
    seconds = defaultdict(list)

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        seconds[name].append(time.perf_counter() - started)

    with serving([WIDEREAD, "serve"], tree, variables) as request:

        def paths_from(tool: str, word: str) -> list[str]:
            argument, found = ("symbol", "definitions") if tool == "usages" else ("question", "files")
            result = request("tools/call", {"name": tool, "arguments": {argument: word, "mode": "sync"}})
            return [entry["path"] for entry in result["structuredContent"][found]]

        for tool in ("locate", "usages"):
            paths_from(tool, "urlquote")
        for word in WORDS:
            with timed("ripgrep"):
                subprocess.run([ripgrep, "-nw", word, "."], cwd=tree, capture_output=True, check=True)
            for tool in ("locate", "usages"):
                with timed(f"{tool} in a server"):
                    paths = paths_from(tool, word)
                assert paths
        for tool in ("locate", "usages") * 3:
            name = f"added_at_{time.time_ns()}"
            with open(tree / CHANGED_FILE, "a", encoding="utf-8") as file:
                file.write(f"\n\ndef {name}():\n    pass\n")
            with timed(f"{tool} in a server, after a change"):
                paths = paths_from(tool, name)
            assert paths[0] == CHANGED_FILE
    return {name: Cost(statistics.median(each), math.nan) for name, each in seconds.items()}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    repomix, ripgrep = map(os.path.abspath, sys.argv[1:3])
    costs = defaultdict(list)
    with tempfile.TemporaryDirectory() as copy:
        tree = shutil.copytree(release("django==5.2.7"), Path(copy) / "django", symlinks=True)
        for _ in range(int(sys.argv[3]) if len(sys.argv) > 3 else 5):
            with tempfile.TemporaryDirectory() as scratch:
                for name, cost in one_round(repomix, ripgrep, tree, Path(scratch)).items():
                    costs[name].append(cost)
    seconds = {name: statistics.median(cost.seconds for cost in each) for name, each in costs.items()}
    peak = {name: max(cost.mebibytes for cost in each) for name, each in costs.items()}
    print("| Ours | Seconds | Peak MiB | Peer | Seconds | Peak MiB | Ratio |")
    for ours, peer in PEERS.items():
        both = " | ".join(f"{name} | {seconds[name]:.2f} | {peak[name]:.0f}" for name in (ours, peer))
        print(f"| {both} | {seconds[ours] / seconds[peer]:.2f} |")


if __name__ == "__main__":
    main()
