"""The request and the result."""

from typing import Literal, get_args

from pydantic import Field

from wideread.domain.results import Wire, absent_when_none
from wideread.toolkit.analysis import Analysis
from wideread.toolkit.requests import Deep

Focus = Literal["quality", "patterns", "dependencies", "security", "performance"]
Severity = Literal["info", "warning", "error", "critical"]
Priority = Literal["low", "medium", "high", "critical"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)


class AnalyzeRequest(Deep):
    focus: list[Focus] = Field([], description="All, if left out.")
    include_metrics: bool = Field(True, description="Give the numbers too.")
    max_files: int | None = Field(None, ge=1, description="Analyze only this many, largest source first.")
    limit: int = Field(20, ge=1, le=100_000, description="Most computed findings to list.")

    @property
    def foci(self) -> tuple[Focus, ...]:
        return tuple(dict.fromkeys(self.focus)) or get_args(Focus)


class Finding(Wire):
    type: str = Field(description="Its focus, or `other` for a model's finding that fits none.")
    rule: str | None = absent_when_none("The rule that found it. A model's finding has none.")
    severity: Severity
    location: str
    line: int
    end_line: int | None = absent_when_none("If it spans several lines.")
    message: str
    suggestion: str
    source: Literal["rule", "model"]
    quote: str | None = absent_when_none("For a model's finding, the file's own text.")


class Recommendation(Wire):
    priority: Priority
    category: str
    title: str
    description: str
    effort: str
    impact: str
    source: Literal["rule", "model"]


class Entry(Wire):
    location: str
    line: int
    kind: str
    name: str


class Profile(Wire):
    languages: list[str] = Field(description="Of the source, by lines of code.")
    frameworks: list[str]
    test_frameworks: list[str]
    entry_points: list[Entry] = Field(description="The first few.")
    entry_point_count: int


class Size(Wire):
    files: int
    code: int
    comment: int
    blank: int


class FunctionSize(Wire):
    name: str
    location: str
    line: int
    length: int
    complexity: int


class Spread(Wire):
    mean: float
    median: int
    p90: int
    max: int


class Functions(Wire):
    count: int
    complexity: Spread
    length: Spread
    complex: int = Field(description="How many have a complexity over 15.")
    most_complex: list[FunctionSize]


class Duplication(Wire):
    blocks: int
    lines: int = Field(description="Lines of code in the second and later copies.")
    percent: float


class Coupled(Wire):
    location: str
    fan_in: int
    fan_out: int


class Coupling(Wire):
    links: int = Field(description="Pairs of source files of which one imports the other.")
    unresolved: int
    most_imported: list[Coupled]
    most_importing: list[Coupled]
    package_count: int
    packages: dict[str, int] = Field(
        description="The most used external ones, with how many files import each."
    )


class HotSpot(Wire):
    location: str
    commits: int
    complexity: int
    score: int


class Metrics(Wire):
    """Rankings hold the first few. Null means not measured, and a note says why."""

    parts: dict[str, Size] = Field(description="`source`, `tests` and `examples`.")
    not_measured: dict[str, int] = Field(
        description="Files: `generated`, `vendored`, `other` and `unparsed`."
    )
    syntax_errors: int = Field(description="Files of which a part does not parse.")
    languages: dict[str, Size] = Field(description="This and all that follows is of the source alone.")
    functions: Functions | None
    duplication: Duplication | None
    coupling: Coupling | None
    hot_spots: list[HotSpot] | None


class CodebaseAnalysis(Analysis):
    summary: str = Field(description="Computed. A model's is in `explanation`.")
    profile: Profile
    recommendations: list[Recommendation] = Field(description="In order of worth.")
    findings: list[Finding] = Field(description="The most severe first.")
    finding_counts: dict[str, int] = Field(description="By severity, with those that `limit` left out.")
    rule_counts: dict[str, int] = Field(description="The computed ones, by rule.")
    unchecked: list[str] = Field(description="What was asked for and could not be checked.")
    metrics: Metrics | None = absent_when_none("Unless `includeMetrics` is false.")
