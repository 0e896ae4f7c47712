"""From all that was reported to one list: each flaw once, with its fingerprint, the worst first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from wideread.domain.source import SourceFile
from wideread.domain.text import digest_of, valid_unicode
from wideread.features.security.finding import Finding
from wideread.features.security.merging import merged
from wideread.features.security.ranking import in_order, weighed
from wideread.features.security.statements import is_suppressed, statement_at
from wideread.index.index import Index
from wideread.index.roles import Roles

_FINGERPRINT_LENGTH = 16


def settle(findings: Iterable[Finding], index: Index, earlier: Iterable[Finding] = ()) -> list[Finding]:
    """`earlier` ones are settled already. They may gain a name in `also_by`, and change in no other way."""
    by_path = defaultdict(list)
    for finding in findings:
        by_path[finding.path].append(finding)
    placed, snapshot = list(earlier), index.snapshot
    for path, found in by_path.items():
        # Only what the snapshot holds is opened, whatever path another scanner names.
        file = snapshot.load(path) if path in snapshot.files else SourceFile(path, "")
        placed += _placed(found, file, index.roles)
    return in_order(merged(placed))


def _placed(findings: list[Finding], file: SourceFile, roles: Roles) -> Iterator[Finding]:
    """A fingerprint holds no line number, only how many like it come before it in the file."""
    lines, seen = lines_as_on_disk(file), Counter[str]()
    for finding in sorted(dict.fromkeys(findings), key=lambda each: each.line):
        statement = statement_at(lines, finding.line)
        subject = finding.package[0] if finding.package else "".join("".join(statement).split())
        identity = valid_unicode("\0".join([finding.source, finding.rule, finding.path, subject]))
        seen[identity] += 1
        yield replace(
            weighed(finding, roles),
            end_line=finding.line + max(len(statement) - 1, 0),
            fingerprint=digest_of(f"{identity}\0{seen[identity]}")[:_FINGERPRINT_LENGTH],
            suppressed=is_suppressed(finding, lines),
            usual_severity=finding.usual_severity or finding.severity,
        )


def lines_as_on_disk(file: SourceFile) -> list[str]:
    if not file.origins:
        return file.lines
    by_number = {origin.line: text for origin, text in zip(file.origins, file.lines, strict=False)}
    return [by_number.get(number, "") for number in range(1, max(by_number) + 1)]
