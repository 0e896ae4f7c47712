"""Other scanners' results, as findings."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from wideread.domain.progress import Progress
from wideread.domain.secrets import MASK, mask
from wideread.domain.text import counted, printable, valid_unicode
from wideread.features.security.finding import Finding
from wideread.features.security.model import Step
from wideread.features.security.sarif.files import BadReport, read_json
from wideread.features.security.sarif.places import Places
from wideread.features.security.sarif.rating import cwe_by_number, severity_of, stated_cwe
from wideread.features.security.sarif.schema import Descriptor, Location, Result, Run, first_fault, runs_of
from wideread.features.security.weaknesses import WEAKNESSES
from wideread.workspace.snapshot import Snapshot

_LONGEST_TEXT, _LONGEST_NAME, _MOST_STEPS = 600, 200, 30
_LAST_LINE = 2**31 - 1
_PLACEHOLDER = re.compile(r"\{(\d{1,3})\}")
_QUOTED = re.compile(r"""["'`].*""", re.S)
_LINK = re.compile(r"https?://[\w./#?=&%:~+-]{1,300}", re.ASCII)
_ADVISORY = re.compile(r"CVE-\d{4}-\d{4,8}|GHSA(?:-\w{4}){3}|(?:PYSEC|GO|RUSTSEC)-\d{4}-\d{1,8}")


@dataclass
class Imported:
    findings: list[Finding] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """A sentence for each report that could not be read, or not all of it."""
    notes: list[str] = field(default_factory=list)


def read_sarif(files: dict[str, Path], snapshot: Snapshot, progress: Progress) -> Imported:
    """`files` are by the names that the caller gave."""

    @cache
    def clean(text: str) -> str:
        text = valid_unicode(text)
        line = printable(" ".join(mask(text, snapshot.reader.finder.find(text)).split()))
        return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]} [cut]"

    imported = Imported()
    for name, file in files.items():
        try:
            for run in runs_of(read_json(file)):
                _Reading(run, clean(name), clean, imported).read(snapshot, progress)
        except BadReport as error:
            imported.problems.append(clean(f"The SARIF file {name} was not read: {error}."))
    return imported


class _Reading:
    def __init__(self, run: Run, name: str, clean: Callable[[str], str], into: Imported) -> None:
        self._run, self._name, self._clean, self._into = run, name, clean, into
        self._tool = clean(run.tool.driver.name)[:_LONGEST_NAME] or "sarif"
        self._rules = {
            rule.id: rule for part in (*run.tool.extensions, run.tool.driver) for rule in part.rules
        }

    def read(self, snapshot: Snapshot, progress: Progress) -> None:
        results, fates = self._valid_results(), Counter({"read": 0})
        first = (each.locations[0].physical_location.artifact_location for each in results if each.locations)
        places = Places(self._run, snapshot, first)
        for result in results:
            progress.check()
            steps = [self._step(each, places) for each in result.locations[:1]]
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

    def _valid_results(self) -> list[Result]:
        run, results, faults = self._run, [], []
        for written in run.results or ():
            try:
                results.append(Result.model_validate(written))
            except ValidationError as error:
                faults.append(first_fault(error))
        if faults:
            self._problem(f"has {counted(len(faults), 'result')} that could not be read ({faults[0]})")
        if run.results is None or not all(each.execution_successful for each in run.invocations):
            self._problem(f"says that {self._tool} did not finish")
        return results

    def _problem(self, what: str) -> None:
        self._into.problems.append(self._clean(f"The SARIF file {self._name} {what}."))

    def _step(self, location: Location, places: Places) -> Step | None:
        physical = location.physical_location
        path, line = places.path_of(physical.artifact_location), physical.region.start_line
        return Step(path, min(max(line, 1), _LAST_LINE), self._clean(location.message.text)) if path else None

    def _rule_of(self, result: Result) -> Descriptor:
        name, listed = result.rule_id or result.rule.id, self._run.tool.driver.rules
        number = max(result.rule_index, result.rule.index)
        if not name and 0 <= number < len(listed):
            return listed[number]
        return self._rules.get(name) or Descriptor(id=name or "unnamed")

    def _finding(self, result: Result, at: Step, places: Places) -> Finding:
        rule, tool = self._rule_of(result), self._tool
        advisory, alike = _ADVISORY.match(rule.id), cwe_by_number(tool, rule.id)
        cwe = stated_cwe(result, rule) or alike or (1395 if advisory else None)
        weakness = WEAKNESSES.get(1395 if advisory else alike or cwe or 0)
        text = _text_of(result, rule)
        if weakness and weakness.type == "secrets":
            # The scanner may quote a value that our own rules would not know for a secret.
            text = _QUOTED.sub(MASK, text)
        flows = [thread for flow in result.code_flows[:1] for thread in flow.thread_flows[:1]]
        way = (each.location for thread in flows for each in thread.locations[-_MOST_STEPS:])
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
            trace=tuple(filter(None, (self._step(each, places) for each in way))),
            source="sarif",
            tool=tool,
            aliases=(advisory[0],) if advisory else (),
        )


def _is_dismissed(result: Result) -> bool:
    is_suppressed = result.suppressions and all(each.status == "accepted" for each in result.suppressions)
    return (
        bool(is_suppressed) or result.kind in ("pass", "notApplicable") or result.baseline_state == "absent"
    )


def _text_of(result: Result, rule: Descriptor) -> str:
    message = result.message
    template = message.text or rule.message_strings.get(message.id, message).text
    arguments = dict(enumerate(message.arguments))
    return _PLACEHOLDER.sub(lambda found: arguments.get(int(found[1]), found[0]), template, count=20)
