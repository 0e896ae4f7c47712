"""The precision and recall of `recommend_servers` with no model, on model-labelled designs.

Both halves were written without sight of the matcher. It may be tuned on `open`, and never on `held_out`,
whose misses are therefore not listed. `misleading` is apart from them: it was written to fool a matcher.

usage: .venv/bin/python -m benchmarks.designs
"""

import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

from wideread.catalog import TOOLS
from wideread.runner.runner import Runner
from wideread.toolkit.call import Caller
from wideread.toolkit.toolbox import Toolbox
from wideread.workspace.roots import Roots

DESIGNS = Path(__file__).resolve().parents[1] / "tests" / "features" / "recommend" / "designs"
HALVES = ("held_out", "open")
SERVERS = tomllib.loads((DESIGNS / "servers.toml").read_text(encoding="utf-8"))


class Outcome(NamedTuple):
    design: str
    needs: set[frozenset[str]]
    """Any one of a need's servers meets it."""
    recommended: list[str]

    @property
    def wrong(self) -> list[str]:
        return [server for server in self.recommended if not any(server in need for need in self.needs)]

    @property
    def missed(self) -> list[str]:
        return sorted(" or ".join(sorted(need)) for need in self.needs if need.isdisjoint(self.recommended))


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def ratio(self) -> float:
        return self.part / self.whole if self.whole else 0

    def __str__(self) -> str:
        return f"{self.ratio:.1%} ({self.part}/{self.whole})"


def technologies(half: str) -> dict[str, list[str]]:
    return tomllib.loads((DESIGNS / half / "technologies.toml").read_text(encoding="utf-8"))


def evaluate(half: str) -> list[Outcome]:
    outcomes = []
    with tempfile.TemporaryDirectory() as home:
        runner = Runner(Roots.of([DESIGNS / half]), {"WIDEREAD_HOME": home}, Toolbox(TOOLS))
        for design, names in technologies(half).items():
            arguments = {"designPath": f"{design}.md", "model": "none"}
            found = runner.call("recommend_servers", arguments, Caller("benchmark"))["recommendations"]
            needs = {frozenset(SERVERS[name]) for name in names if SERVERS[name]}
            outcomes.append(Outcome(design, needs, [each["serverId"] for each in found]))
    return outcomes


def precision(outcomes: list[Outcome]) -> Share:
    recommended = sum(len(each.recommended) for each in outcomes)
    return Share(recommended - sum(len(each.wrong) for each in outcomes), recommended)


def recall(outcomes: list[Outcome]) -> Share:
    needs = sum(len(each.needs) for each in outcomes)
    return Share(needs - sum(len(each.missed) for each in outcomes), needs)


def left_empty(outcomes: list[Outcome]) -> Share:
    """Of the generic designs."""
    generic = [each for each in outcomes if not each.needs]
    return Share(sum(not each.recommended for each in generic), len(generic))


def main() -> None:
    halves = {half: evaluate(half) for half in HALVES}
    others = {"both": [*halves["held_out"], *halves["open"]], "misleading": evaluate("misleading")}
    for name, outcomes in (halves | others).items():
        print(
            f"{name}: {len(outcomes)} designs, precision {precision(outcomes)}, recall {recall(outcomes)}, "
            f"generic designs left empty {left_empty(outcomes)}"
        )
    for each in halves["open"]:
        if each.wrong or each.missed:
            print(f"open/{each.design}: wrong {each.wrong}, missed {each.missed}")


if __name__ == "__main__":
    main()
