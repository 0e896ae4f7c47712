"""`recommend` on a 1 MB design beside a 100 kB one. The larger should take at most 12 times as long. Linux only.

usage: .venv/bin/python -m benchmarks.recommend

Start-up hides much of the growth, so the matcher is also timed alone.
"""

import random
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.measure import WIDEREAD, measure
from wideread.features.recommend.catalog.matching import matches_in
from wideread.features.recommend.catalog.servers import built_in_servers

SIZES = (100_000, 1_000_000)
ROUNDS = 3
SERVERS = {server.id: server for server in built_in_servers()}
SECTION = """\
## Part {number}

Requests are checked, queued and answered in order, and each failure is logged with its cause. The results
are kept in {0} instead of {1}. A linear scan is enough, so there is no need for an index.

| Option | Verdict |
|---|---|
| {2} | Rejected |

```python
client = connect("{3}", retries={number})
```

"""


def design_of(size: int) -> str:
    names = [name for server in SERVERS.values() for name in (*server.signals, *server.weak_signals)]
    choose = random.Random(0).sample
    return "".join(SECTION.format(*choose(names, 4), number=at) for at in range(size // 250))[:size]


def command_seconds(design: str, scratch: Path) -> float:
    with tempfile.TemporaryDirectory() as project:
        Path(project, "design.md").write_text(design, encoding="utf-8")
        return measure([WIDEREAD, "recommend", "design.md"], Path(project), scratch, {}).seconds


def matcher_seconds(design: str, _: Path) -> float:
    started = time.process_time()
    matches_in(design, SERVERS)
    return time.process_time() - started


def main() -> None:
    print("| Timed | Design | 100 kB, s | 1 MB, s | Ratio |")
    with tempfile.TemporaryDirectory() as scratch:
        # The secret rules are compiled once for a user.
        command_seconds(design_of(1000), Path(scratch))
        for name, timed in (("command", command_seconds), ("matcher", matcher_seconds)):
            for shape, line_end in (("sections", "\n"), ("one line", " ")):
                designs = [design_of(size).replace("\n", line_end) for size in SIZES]
                rounds = [[timed(design, Path(scratch)) for design in designs] for _ in range(ROUNDS)]
                small, large = map(statistics.median, zip(*rounds, strict=True))
                print(f"| {name} | {shape} | {small:.2f} | {large:.2f} | {large / small:.1f} |")


if __name__ == "__main__":
    main()
