"""How often `locate` finds every file that a question needs.

Two sets: public bug reports with the files that each real fix changed, and model-written questions on nine other
projects (`questions.jsonl`). The ranker may be tuned on their `tuning` half, and never on `held-out`.

usage: .venv/bin/python -m benchmarks.retrieval
"""

import json
import os
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.corpus import SHARED, release
from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

MEASURES = ("top 1", "top 5", "top 10", "sent at the default budget")


def judge(tree: str, reports: list[dict]) -> list[tuple[bool, ...]]:
    with tempfile.TemporaryDirectory() as home:
        runner = Runner(
            Roots.of([release(tree)]), {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1"}, Toolbox(TOOLS)
        )
        return [judge_one(runner, report["question"], set(report["files"])) for report in reports]


def judge_one(runner: Runner, question: str, needed: set[str]) -> tuple[bool, ...]:
    caller = Caller("benchmark")
    found = [file["path"] for file in runner.call("locate", {"question": question}, caller)["files"]]
    table: list[str] = []
    runner.pack({"question": question, "stats": True}, caller, table.append)
    sent = {row.split(maxsplit=2)[2] for row in "".join(table).splitlines() if row.startswith("sent ")}
    return (*(needed <= set(found[:top]) for top in (1, 5, 10)), needed <= sent)


def groups_of(report: dict) -> list[str]:
    if "half" in report:
        return [report["half"], f"{report['half']}, {report['kind']}"]
    return ["public", f"public, {report['tree'].partition('==')[0]}"]


def main() -> None:
    by_tree = defaultdict(list)
    for file in (SHARED / "samples" / "locate.jsonl", Path(__file__).with_name("questions.jsonl")):
        for report in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
            by_tree[report["tree"]].append(report)
    outcomes = defaultdict(list)
    with ProcessPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for reports, judged in zip(by_tree.values(), pool.map(judge, by_tree, by_tree.values()), strict=True):
            for report, row in zip(reports, judged, strict=True):
                for group in groups_of(report):
                    outcomes[group].append(row)
    print("| Set | Questions |", " | ".join(MEASURES), "|")
    for group, rows in sorted(outcomes.items()):
        shares = (f"{sum(column) / len(rows):.1%}" for column in zip(*rows, strict=True))
        print(f"| {group} | {len(rows)} |", " | ".join(shares), "|")


if __name__ == "__main__":
    main()
