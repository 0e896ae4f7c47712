"""Runs the data-flow scan over a snapshot, one language at a time."""

from collections.abc import Collection, Iterable
from dataclasses import astuple
from typing import Any

from wideread.domain.progress import Progress
from wideread.features.security.flow.entries import Entries
from wideread.features.security.flow.extractor import FLOW, family_of
from wideread.features.security.flow.interpreter import FlowInterpreter
from wideread.features.security.flow.program import Program
from wideread.features.security.flow.rulebook import Rulebook, rulebook_of
from wideread.features.security.flow.state import PathState
from wideread.features.security.model import RuleHit, Scanned, ScanType, SecurityRule, Step
from wideread.index.index import Index
from wideread.languages import language_of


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
        covered = {rule.rule.type for rule in rules.rules}.intersection(types)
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
        program = Program(
            {path: lowered for path, lowered in extracted[FLOW].items() if lowered}, graph, rules
        )
        machine = FlowInterpreter(program, rules)
        _follow(machine, progress)
        missed = extracted.unparsed | {path: repr(error) for path, error in program.failures.items()}
        abandoned = [Step(path, 1, f"data flow was not followed: {why}") for path, why in missed.items()]
        abandoned += machine.abandoned
        return [astuple(hit) for hit in machine.hits.values()], [*abandoned, *machine.bounds], abandoned

    # Where an import leads also depends on other files, such as tsconfig.json.
    links = [(imported.reach, imported.target) for path in paths for imported in graph.imports.get(path, ())]
    hits, bounds, abandoned = extracted.derived(f"flow-hits-{family}", repr(links), interpret)
    return Scanned(
        hits=[_hit(*hit) for hit in hits],
        bounds=[Step(*step) for step in bounds],
        abandoned=[Step(*step) for step in abandoned],
    )


def _hit(rule: list[Any], path: str, line: int, message: str, trace: list[Any], usual: Any) -> RuleHit:
    return RuleHit(SecurityRule(*rule), path, line, message, tuple(Step(*step) for step in trace), usual)


def _follow(machine: FlowInterpreter, progress: Progress) -> None:
    progress.report("Following untrusted input", 40)
    # Every module is loaded first, as one may register another's functions as handlers.
    scopes = []
    for path in sorted(machine.program.starts):
        progress.check()
        scopes.append(machine.load(path))
    entries = Entries(machine)
    for scope in scopes:
        progress.check()
        entries.explore(scope, PathState(machine.settled))
