"""What the scanners share: a rule, a place where it fires, and what could not be checked."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ScanType = Literal[
    "injection",
    "authentication",
    "xss",
    "xxe",
    "access_control",
    "misconfig",
    "components",
    "logging",
    "deserialization",
    "secrets",
    "cryptography",
    "input_validation",
    "error_handling",
]
Severity = Literal["info", "low", "medium", "high", "critical"]


@dataclass(frozen=True)
class Rule:
    id: str
    """Such as `python.sql-injection`. Baselines and suppressions hold it, so it never changes."""
    type: ScanType
    severity: Severity
    title: str
    cwe: int
    owasp: str
    """Of the 2021 Top 10, such as `A03`."""
    remediation: str


class Step(NamedTuple):
    path: str
    line: int
    what: str


@dataclass(frozen=True)
class Hit:
    rule: Rule
    path: str
    line: int
    """In the snapshot's text of the file."""
    message: str
    trace: tuple[Step, ...] = ()
    """From the source to the sink."""


@dataclass
class Scanned:
    hits: list[Hit] = field(default_factory=list)
    covered: dict[str, set[ScanType]] = field(default_factory=dict)
    """For each language or kind of file, the types that have rules."""
    bounds: list[Step] = field(default_factory=list)
    """Where the analysis stopped short, and why."""
    abandoned: list[Step] = field(default_factory=list)
    """Those of `bounds` at which it failed, as opposed to reaching a limit on its work."""
