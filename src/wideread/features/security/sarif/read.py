"""Reads other scanners' results as findings, taking CWE and severity from whichever usual fields they fill in."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from wideread.domain.progress import Progress
from wideread.domain.secrets import MASK, mask
from wideread.domain.text import counted, printable, valid_unicode
from wideread.features.security.finding import Finding
from wideread.features.security.model import Severity, Step
from wideread.features.security.sarif.files import read_json
from wideread.features.security.sarif.places import Places
from wideread.features.security.sarif.schema import (
    Descriptor,
    Location,
    SarifResult,
    SarifRun,
    first_fault,
    runs_of,
)
from wideread.features.security.weaknesses import CWES_BY_RULE, WEAKNESSES, cwe_in
from wideread.workspace.access import BadReport
from wideread.workspace.snapshot import Snapshot

_LONGEST_TEXT, _LONGEST_NAME, _MOST_STEPS = 600, 200, 30
_LAST_LINE = 2**31 - 1
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}")
_QUOTED = re.compile(r"""["'`].*""", re.S)
_LINK = re.compile(r"https?://[\w./#?=&%:~+-]{1,300}", re.ASCII)
_ADVISORY = re.compile(r"CVE-\d{4}-\d{4,8}|GHSA(?:-\w{4}){3}|(?:PYSEC|GO|RUSTSEC)-\d{4}-\d{1,8}")

_LEVELS: dict[str, Severity] = {"error": "high", "warning": "medium", "note": "low", "none": "info"}
_FLOORS: dict[Severity, float] = {"critical": 9, "high": 7, "medium": 4, "low": 0.1}
_MINOR = re.compile(r"10[15-7]|11[023]|311|4\d\d|60[367]")
_NUMBERED = {"ruff": re.compile(r"S(\d{3})"), "bandit": re.compile(r"B(\d{3})")}


@dataclass
class Imported:
    """What was read from other scanners' reports."""

    findings: list[Finding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A sentence for each report that could not be read, or not all of it."""
    notes: list[str] = field(default_factory=list)


def read_sarif(files: dict[str, Path], snapshot: Snapshot, progress: Progress) -> Imported:
    """Read the reports. `files` holds their paths, by the names that the caller gave."""

    @cache
    def clean(text: str) -> str:
        text = valid_unicode(text)
        line = printable(" ".join(mask(text, snapshot.reader.finder.find(text)).split()))
        return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]} [cut]"

    imported = Imported()
    for name, file in files.items():
        try:
            for run in runs_of(read_json(file)):
                _RunReader(run, clean(name), clean, imported).read(snapshot, progress)
        except BadReport as error:
            imported.problems.append(clean(f"The SARIF file {name} was not read: {error}."))
    return imported


class _RunReader:
    """Turns the results of one run of one scanner into findings."""

    def __init__(self, run: SarifRun, name: str, clean: Callable[[str], str], into: Imported) -> None:
        self._run, self._name, self._clean, self._into = run, name, clean, into
        self._tool = clean(run.tool.driver.name)[:_LONGEST_NAME] or "sarif"
        self._rules = {
            rule.id: rule for part in (*run.tool.extensions, run.tool.driver) for rule in part.rules
        }

    def read(self, snapshot: Snapshot, progress: Progress) -> None:
        results, fates = self._valid_results(), Counter({"read": 0})
        first = (
            result.locations[0].physical_location.artifact_location for result in results if result.locations
        )
        places = Places(self._run, snapshot, first)
        for result in results:
            progress.check()
            steps = [self._step(location, places) for location in result.locations[:1]]
            if _is_dismissed(result):
                fates["left out as suppressed, passed or gone"] += 1
            elif not steps or steps[0] is None:
                fates["left out as not in a file that was scanned"] += 1
            else:
                fates["read"] += 1
                self._into.findings.append(self._finding(result, steps[0], places))
        counts = ", ".join(f"{count:,} {fate}" for fate, count in fates.items())
        moved = " Its paths are of another folder, and were matched by their ends." * places.is_from_elsewhere
        self._into.notes.append(f"Results of {self._tool} in {self._name}: {counts}.{moved}")

    def _valid_results(self) -> list[SarifResult]:
        run, results, faults = self._run, [], []
        for written in run.results or ():
            try:
                results.append(SarifResult.model_validate(written))
            except ValidationError as error:
                faults.append(first_fault(error))
        if faults:
            self._problem(f"has {counted(len(faults), 'result')} that could not be read ({faults[0]})")
        if run.results is None or not all(invocation.execution_successful for invocation in run.invocations):
            self._problem(f"says that {self._tool} did not finish")
        return results

    def _problem(self, what: str) -> None:
        self._into.problems.append(self._clean(f"The SARIF file {self._name} {what}."))

    def _step(self, location: Location, places: Places) -> Step | None:
        physical = location.physical_location
        path, line = places.path_of(physical.artifact_location), physical.region.start_line
        return Step(path, min(max(line, 1), _LAST_LINE), self._clean(location.message.text)) if path else None

    def _rule_of(self, result: SarifResult) -> Descriptor:
        name, listed = result.rule_id or result.rule.id, self._run.tool.driver.rules
        number = max(result.rule_index, result.rule.index)
        if not name and 0 <= number < len(listed):
            return listed[number]
        return self._rules.get(name) or Descriptor(id=name or "unnamed")

    def _finding(self, result: SarifResult, at: Step, places: Places) -> Finding:
        rule, tool = self._rule_of(result), self._tool
        advisory, alike = _ADVISORY.match(rule.id), cwe_by_number(tool, rule.id)
        cwe = stated_cwe(result, rule) or alike or (1395 if advisory else None)
        weakness = WEAKNESSES.get(1395 if advisory else alike or cwe or 0)
        text = _text_of(result, rule)
        if weakness and weakness.type == "secrets":
            # The scanner may quote a value that our own rules would not know for a secret.
            text = _QUOTED.sub(MASK, text)
        flows = [thread for flow in result.code_flows[:1] for thread in flow.thread_flows[:1]]
        way = (visit.location for thread in flows for visit in thread.locations[-_MOST_STEPS:])
        title = rule.short_description.text if "{" not in rule.short_description.text else ""
        return Finding(
            rule=f"{tool.lower()}:{self._clean(rule.id)[:_LONGEST_NAME]}",
            type=weakness.type if weakness else "other",
            severity=severity_of(tool, rule.id, result, rule),
            path=at.path,
            line=at.line,
            title=self._clean(title or text or rule.id).partition(". ")[0][:_LONGEST_NAME],
            message=self._clean(text or rule.id),
            cwe=cwe,
            alike_cwe=alike,
            owasp=weakness.owasp if weakness else None,
            remediation=f"See what {tool} advises for this rule.",
            links=tuple(filter(_LINK.fullmatch, [self._clean(rule.help_uri)])),
            trace=tuple(filter(None, (self._step(location, places) for location in way))),
            source="sarif",
            tool=tool,
            aliases=(advisory[0],) if advisory else (),
        )


def _is_dismissed(result: SarifResult) -> bool:
    is_suppressed = result.suppressions and all(
        suppression.status == "accepted" for suppression in result.suppressions
    )
    return (
        bool(is_suppressed) or result.kind in ("pass", "notApplicable") or result.baseline_state == "absent"
    )


def _text_of(result: SarifResult, rule: Descriptor) -> str:
    message = result.message
    template = message.text or rule.message_strings.get(message.id, message).text
    arguments = dict(enumerate(message.arguments))
    return _PLACEHOLDER.sub(lambda found: arguments.get(int(found[1]), found[0]), template, count=20)


def stated_cwe(result: SarifResult, rule: Descriptor) -> int | None:
    for properties in (result.properties, rule.properties):
        if cwe := cwe_in(f"{properties.get('tags')} {properties.get('cwe')}"):
            return cwe
    for target in (relationship.get("target") for relationship in rule.relationships):
        if isinstance(target, dict) and "cwe" in str(target).lower():
            return cwe_in(f"{target.get('id')} cwe-{target.get('id')}")
    return None


def cwe_by_number(tool: str, rule_id: str) -> int | None:
    """Return the CWE of a ruff or bandit rule. Ruff gives none, and bandit's can be as loose as CWE-20."""
    return CWES_BY_RULE.get(f"B{_number(tool, rule_id)}", (None,))[0]


def severity_of(tool: str, rule_id: str, result: SarifResult, rule: Descriptor) -> Severity:
    if tool.lower() == "ruff":
        # It calls everything an error, down to an unused import.
        number = _number(tool, rule_id)
        return "info" if not number else "low" if _MINOR.fullmatch(number) else "medium"
    for properties in (result.properties, rule.properties):
        with suppress(KeyError, ValueError):
            score = float(str(properties["security-severity"]))
            return next((name for name, floor in _FLOORS.items() if score >= floor), "info")
    unstated = rule.default_configuration.level if result.kind == "fail" else "none"
    return _LEVELS.get(result.level or unstated, "high")


def _number(tool: str, rule_id: str) -> str:
    pattern = _NUMBERED.get(tool.lower())
    found = pattern.fullmatch(rule_id) if pattern else None
    return found[1] if found else ""
