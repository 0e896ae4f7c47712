"""Reading a 50 MB coverage report in each format, beside one of a tenth of that size. Linux only.

usage: .venv/bin/python -m benchmarks.coverage [FORMAT...]

The reports are made up, with nothing in them but lines: the most lines, and so memory, for their size.
Time is that of the processor, for the whole reading, less that for a report of one file.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import Cost, measure
from tests.features.coverage.reports import WRITERS

BYTES = 50_000_000
LINES = {line: line % 3 for line in range(1, 601, 2)}
_CHECKOUT = Path(__file__).resolve().parents[1]
_READ = """
import pathlib, sys, time
from tests.features.coverage.reports import read
print(read(pathlib.Path(sys.argv[1]), "coverage/report").lines_total, time.process_time())
"""

Writer = Callable[[dict[str, dict[int, int]]], str]


def report_of(write: Writer, files: int) -> str:
    return write({f"src/part{number // 50}/file{number}.py": LINES for number in range(files)})


def cost_of(write: Writer, files: int, scratch: Path) -> Cost:
    root = scratch / "project"
    (root / "coverage").mkdir(parents=True, exist_ok=True)
    (root / ".gitignore").write_text("coverage\n", encoding="utf-8")
    (root / "coverage/report").write_text(report_of(write, files), encoding="utf-8")
    cost = measure([sys.executable, "-c", _READ, str(root)], _CHECKOUT, scratch, {})
    lines, seconds = (scratch / "stdout").read_text(encoding="utf-8").split()
    if int(lines) != files * len(LINES):
        sys.exit(f"{write.__name__}: {lines} lines were read, of {files * len(LINES)}.")
    return cost._replace(seconds=float(seconds))


def main() -> None:
    print("| Format | Lines | Seconds, 5 MB | Seconds, 50 MB | Ratio (10 is linear) | Peak MiB |")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        cost_of(WRITERS[0], 1, scratch)  # The first run compiles the secret rules.
        start_up = cost_of(WRITERS[0], 1, scratch).seconds
        for write in WRITERS:
            if sys.argv[1:] and write.__name__ not in sys.argv[1:]:
                continue
            files = BYTES * 100 // len(report_of(write, 100))
            tenth, whole = cost_of(write, files // 10, scratch), cost_of(write, files, scratch)
            short, long = tenth.seconds - start_up, whole.seconds - start_up
            figures = f"{short:.2f} | {long:.2f} | {long / short:.1f} | {whole.mebibytes:.0f}"
            print(f"| {write.__name__} | {files * len(LINES):,} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
