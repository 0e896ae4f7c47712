"""The data-flow scan."""

from collections.abc import Collection, Iterable
from dataclasses import astuple
from typing import Any

from wideread.domain.progress import Progress
from wideread.features.security.flow.entries import Entries
from wideread.features.security.flow.extractor import FLOW, family_of
from wideread.features.security.flow.interpreter import Interpreter
from wideread.features.security.flow.program import Program
from wideread.features.security.flow.rulebook import Rulebook, rulebook_of
from wideread.features.security.flow.state import State
from wideread.features.security.model import Hit, Rule, Scanned, ScanType, Step
from wideread.index.index import Index
from wideread.languages import language_of

__all__ = ["FLOW", "scan_flows"]


def scan_flows(
    index: Index, paths: Iterable[str], types: Collection[ScanType], progress: Progress
) -> Scanned:
    families: dict[str, list[str]] = {}
    for path in sorted(paths):
        if family := family_of(path):
            families.setdefault(family, []).append(path)
    scanned = Scanned()
    for family, members in families.items():
        rules = rulebook_of(family)
        covered = {each.rule.type for each in rules.rules}.intersection(types)
        scanned.covered |= {
            language.name: set(covered) for path in members if (language := language_of(path))
        }
        if not covered:
            continue
        found = _scan_family(index, family, members, rules, progress)
        scanned.hits += [hit for hit in found.hits if hit.rule.type in types]
        scanned.bounds += found.bounds
        scanned.abandoned += found.abandoned
    scanned.hits.sort(key=lambda hit: (hit.path, hit.line, hit.rule.id))
    return scanned


def _scan_family(index: Index, family: str, paths: list[str], rules: Rulebook, progress: Progress) -> Scanned:
    extracted, graph = index.extract([FLOW], paths), index.imports

    def interpret() -> tuple[list[Any], list[Step], list[Step]]:
        program = Program({path: each for path, each in extracted[FLOW].items() if each}, graph, rules)
        machine = Interpreter(program, rules)
        _follow(machine, progress)
        missed = extracted.unparsed | {path: repr(error) for path, error in program.failures.items()}
        abandoned = [Step(path, 1, f"data flow was not followed: {why}") for path, why in missed.items()]
        abandoned += machine.abandoned
        return [astuple(hit) for hit in machine.hits.values()], [*abandoned, *machine.bounds], abandoned

    # Where an import leads also depends on other files, such as tsconfig.json.
    links = [(each.reach, each.target) for path in paths for each in graph.imports.get(path, ())]
    hits, bounds, abandoned = extracted.derived(f"flow-hits-{family}", repr(links), interpret)
    return Scanned(
        hits=[_hit(*each) for each in hits],
        bounds=[Step(*each) for each in bounds],
        abandoned=[Step(*each) for each in abandoned],
    )


def _hit(rule: list[Any], path: str, line: int, message: str, trace: list[Any], usual: Any) -> Hit:
    return Hit(Rule(*rule), path, line, message, tuple(Step(*each) for each in trace), usual)


def _follow(machine: Interpreter, progress: Progress) -> None:
    progress.report("Following untrusted input", 40)
    # Every module is loaded first, as one may register another's functions as handlers.
    scopes = []
    for path in sorted(machine.program.starts):
        progress.check()
        scopes.append(machine.load(path))
    entries = Entries(machine)
    for scope in scopes:
        progress.check()
        entries.explore(scope, State(machine.settled))
