"""How many vulnerable handlers `security_scan` flags, and how many of their safe twins.

The pairs are model-labelled, and were written without sight of the scanner. They are parsed, never run.
A handler counts as flagged when any of its files has a finding with one of the pair's CWEs.

usage: .venv/bin/python -m benchmarks.pairs [--misses]
"""

import argparse
import tempfile
import tomllib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tests.project import Project
from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

PAIRS = Path(__file__).resolve().parents[1] / "tests" / "features" / "security" / "pairs"


@dataclass(frozen=True)
class Pair:
    """A `[[pair]]` of LANGUAGE/SINK.toml."""

    language: str
    sink: str
    name: str
    cwes: list[int]
    extension: str
    vulnerable: str
    safe: str
    stem: str = "handler"
    """The handler's path without its extension. Next.js knows a handler by its path."""
    files: dict[str, str] = field(default_factory=dict)
    """Other files, which both twins have."""
    safe_files: dict[str, str] = field(default_factory=dict)
    """Those of `files` that differ in the safe twin."""

    def twins(self) -> tuple[dict[str, str], dict[str, str]]:
        """The files of the vulnerable handler, then those of the safe one."""
        handler = f"{self.stem}.{self.extension}"
        return {handler: self.vulnerable} | self.files, {handler: self.safe} | self.files | self.safe_files


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    caught: bool
    false_alarm: bool


def load_pairs() -> list[Pair]:
    return [
        Pair(path.parent.name, path.stem, **table)
        for path in sorted(PAIRS.glob("*/*.toml"))
        for table in tomllib.loads(path.read_text(encoding="utf-8"))["pair"]
    ]


def scan(root: Path) -> list[dict]:
    """Every finding at the default severity or above, offline and with no model."""
    with tempfile.TemporaryDirectory() as home:
        runner = Runner(Roots.of([root]), {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1"}, Toolbox(TOOLS))
        arguments = {"model": "none", "scanDependencies": False}
        result = runner.call("security_scan", arguments, Caller("benchmark"))
    listed = len(result["vulnerabilities"]) + len(result.get("secretsFound", []))
    if listed < (total := result["summary"]["totalIssues"]):
        raise RuntimeError(f"The scan listed only {listed} of its {total} findings, so it cannot be scored.")
    return result["vulnerabilities"]


def has_cwe(finding: dict, cwes: list[int]) -> bool:
    return finding.get("cwe") in {f"CWE-{number}" for number in cwes}


def evaluate(pairs: list[Pair]) -> list[Outcome]:
    # The folders are only numbered, so that no path tells the scanner which twin is which.
    twins = [files for pair in pairs for files in pair.twins()]
    laid_out = {f"site{n}/{name}": text for n, files in enumerate(twins) for name, text in files.items()}
    with tempfile.TemporaryDirectory() as scratch:
        findings = scan(Project(Path(scratch) / "project").write(laid_out).root)

    def is_flagged(twin: int, pair: Pair) -> bool:
        return any(
            each["location"].startswith(f"site{twin}/") and has_cwe(each, pair.cwes) for each in findings
        )

    return [
        Outcome(pair, is_flagged(2 * n, pair), is_flagged(2 * n + 1, pair)) for n, pair in enumerate(pairs)
    ]


def report_rates(outcomes: list[Outcome]) -> None:
    groups = defaultdict(list, {"all": outcomes})
    for attribute in ("language", "sink"):
        for outcome in outcomes:
            groups[getattr(outcome.pair, attribute)].append(outcome)
    print("| | Pairs | Vulnerable flagged | Safe flagged |\n|---|---|---|---|")
    for name, group in groups.items():
        counts = sum(each.caught for each in group), sum(each.false_alarm for each in group)
        rates = " | ".join(f"{count} ({count / len(group):.1%})" for count in counts)
        print(f"| {name} | {len(group)} | {rates} |")


def misses(outcomes: list[Outcome]) -> list[str]:
    wrong = [("missed", each.pair) for each in outcomes if not each.caught]
    wrong += [("false alarm", each.pair) for each in outcomes if each.false_alarm]
    return [f"{fault}: {pair.language}/{pair.sink}.toml, {pair.name}" for fault, pair in wrong]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Score security_scan on vulnerable handlers and safe twins.")
    parser.add_argument("--misses", action="store_true", help="list each miss and each false alarm")
    wants_misses = parser.parse_args().misses
    results = evaluate(load_pairs())
    report_rates(results)
    if wants_misses:
        print("", *misses(results), sep="\n")
