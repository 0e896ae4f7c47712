"""The characters that a default `locate` costs its caller, on the public bug reports.

It counts the text that a real server sends over MCP, and what the command line prints for the same result.

usage: .venv/bin/python -m benchmarks.sizes [RELEASE...]    only these, such as django==3.1
"""

import json
import statistics
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.corpus import SHARED, release
from benchmarks.stdio import serving
from wideread.cli.terminal import receipt_lines
from wideread.features.ask.locate import Located, render

MEASURES = ("Characters over MCP", "Characters on the command line", "Files with a passage of several lines")


def measure(tree: str, questions: list[str]) -> Iterator[tuple[int, int, int]]:
    command = [sys.executable, "-m", "wideread", "serve"]
    with (
        tempfile.TemporaryDirectory() as home,
        serving(command, release(tree), {"WIDEREAD_HOME": home}) as request,
    ):
        for question in questions:
            text = request(
                "tools/call", {"name": "locate", "arguments": {"question": question, "mode": "sync"}}
            )["content"][0]["text"]
            result = Located.model_validate_json(text)
            printed = "\n".join([render(result), "", *receipt_lines(result.receipt, result.id), ""])
            with_passages = sum(
                any("\n" in passage.text for passage in file.passages) for file in result.files
            )
            yield len(text), len(printed), with_passages


def main() -> None:
    by_tree = defaultdict(list)
    for report in map(
        json.loads, (SHARED / "samples" / "locate.jsonl").read_text(encoding="utf-8").splitlines()
    ):
        by_tree[report["tree"]].append(report["question"])
    rows = [row for tree in sys.argv[1:] or by_tree for row in measure(tree, by_tree[tree])]
    print(f"| {len(rows)} questions | Least | Median | Most |")
    for name, column in zip(MEASURES, zip(*rows, strict=True), strict=True):
        print(f"| {name} | {min(column):,} | {statistics.median(column):,.0f} | {max(column):,} |")


if __name__ == "__main__":
    main()
