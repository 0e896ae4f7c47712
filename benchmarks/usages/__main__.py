"""`usages` beside a whole-word search, both judged by compilers on 60 symbols of each project.

usage: .venv/bin/python -m benchmarks.usages FOLDER [PROJECT...] [--held-out] [--misses]

FOLDER holds a clone of each project that truth.py names. With no PROJECT, it scores the projects for tuning,
or with --held-out the others. --misses lists the faults, and never those of a project that is held out.

The compilers' answers are kept in FOLDER/PROJECT.truth.json. To make them it needs `pyright-langserver`, `node`
with `typescript` on NODE_PATH, `go`, `java`, `rustc` and `dotnet`. No project's code runs. Dependencies are
optional: they are found in the `python` on PATH, in FOLDER/node_modules and on CLASSPATH.

Each figure counts distinct lines for each symbol, added up over the symbols. Only the files that the compiler
covered count, and never the line of the symbol's own definition. A line that is listed twice takes its
highest certainty. A line is listed if it is `certain` or `possible`, so one that is only `text` is missed.
A line is right if the compiler reports it, or if it declares the symbol again (an overload's signature, a
constructor) or declares a method of its family: one that overrides or implements it, or the reverse.

    Found           the references that are listed, of all the references
    Certain         the references that are `certain`, of all the references
    Certain right   the `certain` lines that are right, of the `certain` lines
    Listed right    the listed lines that are right, of the listed lines
    (in brackets)   the same, if a reference to another method of the family is right too
    Family          how many listed lines are right only by that rule
    Quoted          the references in comments and strings that are listed, and how many there are

The search lists as `possible` every line that holds the name as a whole word. A call that fails lists nothing.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from benchmarks.usages.truth import CLONES, Line, Symbol, truth_of
from wideread.catalog import TOOLS
from wideread.domain.errors import WidereadError
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

MISSES_SHOWN = 6
"""For each symbol and kind of fault."""

Texts = dict[str, list[str]]


class Listing(NamedTuple):
    """The lines that were given for a symbol. Those that are `listed` include the `certain`."""

    certain: set[Line]
    listed: set[Line]


def by_usages(runner: Runner, symbol: Symbol, texts: Texts) -> Listing:
    try:
        usages = runner.call("usages", {"symbol": symbol.symbol, "limit": 5000}, Caller("benchmark"))[
            "usages"
        ]
    except WidereadError as error:
        print(f"{symbol.symbol}: {error}", file=sys.stderr)
        usages = []

    def lines(*certainties: str) -> set[Line]:
        found = {(usage["path"], usage["line"]) for usage in usages if usage["certainty"] in certainties}
        return {(path, line) for path, line in found if path in texts} - {symbol.line}

    return Listing(lines("certain"), lines("certain", "possible"))


def by_search(symbol: Symbol, texts: Texts) -> Listing:
    name = symbol.name
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    found = {
        (path, number)
        for path, lines in texts.items()
        for number, text in enumerate(lines, 1)
        if name in text and word.search(text)
    }
    return Listing(set(), found - {symbol.line})


def tally(symbol: Symbol, listing: Listing) -> Counter[str]:
    references, quoted = symbol.references, symbol.quoted
    right = references | symbol.declarations
    counts = Counter(
        references=len(references), quoted=len(quoted), quoted_found=len(quoted & listing.listed)
    )
    for level, lines in listing._asdict().items():
        counts[level] = len(lines)
        counts[f"{level}_found"] = len(lines & references)
        counts[f"{level}_right"] = len(lines & right)
        counts[f"{level}_family"] = len(lines & symbol.family - right)
    return counts


def print_misses(symbol: Symbol, listing: Listing, texts: Texts) -> None:
    possible = listing.listed - listing.certain
    wrong = listing.listed - symbol.references - symbol.declarations
    faults = {
        "missed": symbol.references - listing.listed,
        "wrongly certain": wrong & listing.certain,
        "only possible": symbol.references & possible,
        "wrongly possible": wrong & possible,
    }
    if any(faults.values()):
        print(f"\n{symbol.symbol} ({symbol.kind}, {len(symbol.references)} references)")
    for fault, lines in faults.items():
        if lines:
            print(f"  {fault}: {len(lines)}")
        # A line of the family is the least telling, so it comes last.
        for line in sorted(lines, key=lambda line: (line in symbol.family, line))[:MISSES_SHOWN]:
            path, number = line
            mark = " [family]" * (line in symbol.family) + " [quoted]" * (line in symbol.quoted)
            print(f"    {path}:{number}{mark}  {texts[path][number - 1].strip()[:140]}")


def judge(root: Path, *, misses: bool) -> dict[str, Counter[str]]:
    truth = truth_of(root)
    texts = {path: (root / path).read_text("utf-8", "replace").split("\n") for path in truth.files}
    counts = {"`usages`": Counter(), "search": Counter()}
    with tempfile.TemporaryDirectory() as home:
        variables = {"WIDEREAD_HOME": home, "WIDEREAD_OFFLINE": "1", "WIDEREAD_MODELS": "none"}
        runner = Runner(Roots.of([root]), variables, Toolbox(TOOLS))
        for symbol in truth.symbols:
            listing = by_usages(runner, symbol, texts)
            counts["`usages`"] += tally(symbol, listing)
            counts["search"] += tally(symbol, by_search(symbol, texts))
            if misses:
                print_misses(symbol, listing, texts)
    return counts


def figures(counts: Counter[str]) -> list[str]:
    def precision(level: str) -> str:
        right, family, lines = counts[f"{level}_right"], counts[f"{level}_family"], counts[level]
        return f"{right / lines:.1%} ({(right + family) / lines:.1%})" if lines else "-"

    return [
        f"{counts['references']:,}",
        *(f"{counts[f'{level}_found'] / counts['references']:.1%}" for level in ("listed", "certain")),
        *map(precision, ("certain", "listed")),
        f"{counts['listed_family']:,}",
        f"{counts['quoted_found']} of {counts['quoted']}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.add_argument("folder", type=Path)
    parser.add_argument("projects", nargs="*")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_intermixed_args()
    names = options.projects or [name for name, clone in CLONES.items() if clone.held_out == options.held_out]
    if not set(names) <= set(CLONES):
        parser.error(f"The projects are {', '.join(CLONES)}.")
    results = {
        name: judge(options.folder.resolve() / name, misses=options.misses and not CLONES[name].held_out)
        for name in names
    }
    print("| Project | By | References | Found | Certain | Certain right | Listed right | Family | Quoted |")
    for method in ("`usages`", "search"):
        rows = {name: counts[method] for name, counts in results.items()}
        for name, counts in (rows | {"total": sum(rows.values(), Counter())}).items():
            print(f"| {name} | {method} | {' | '.join(figures(counts))} |")


if __name__ == "__main__":
    main()
