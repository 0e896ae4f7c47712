"""From spawn to the answer to `tools/list` on Django, beside a bare `mcp` server, taking turns.

usage: .venv/bin/python -m benchmarks.startup [ROUNDS]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpus import release
from benchmarks.measure import WIDEREAD
from benchmarks.stdio import serving

BARE = """
from mcp.server import MCPServer
server = MCPServer("bare")
@server.tool()
def echo(text: str) -> str:
    return text
server.run()
"""


def seconds_to_list(command: list[str], folder: Path, home: str) -> float:
    started = time.perf_counter()
    with serving(command, folder, {"HOME": home}) as request:
        assert request("tools/list", {})["tools"]
        return time.perf_counter() - started


def main() -> None:
    tree, rounds = release("django==5.2.7"), int(sys.argv[1]) if len(sys.argv) > 1 else 11
    commands = [[WIDEREAD, "serve"], [sys.executable, "-P", "-c", BARE]]
    with tempfile.TemporaryDirectory() as home:
        times = [[seconds_to_list(command, tree, home) for command in commands] for _ in range(rounds + 1)]
    ours, bare = map(statistics.median, zip(*times[1:], strict=True))
    print(f"wideread {ours:.2f} s, bare {bare:.2f} s, ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
