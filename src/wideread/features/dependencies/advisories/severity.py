"""How bad an advisory is: by its CVSS vectors, else by its database's label."""

from collections.abc import Iterable
from typing import Literal

from cvss import CVSS2, CVSS3, CVSS4, CVSSError

Severity = Literal["critical", "high", "medium", "low", "unknown", "info"]
SEVERITIES: tuple[Severity, ...] = ("critical", "high", "medium", "low", "unknown", "info")

_LABELS: dict[str, Severity] = {
    "critical": "critical",
    "high": "high",
    "moderate": "medium",
    "medium": "medium",
    "low": "low",
}
_FLOORS: dict[Severity, float] = {"critical": 9, "high": 7, "medium": 4}
_CALCULATORS = {"CVSS:3": CVSS3, "CVSS:4": CVSS4}


def base_score(vector: str) -> float | None:
    """Return None for a vector that is not valid. One of version 2 has no prefix."""
    vector = vector.strip().removesuffix("/")
    try:
        return float(_CALCULATORS.get(vector.partition(".")[0], CVSS2)(vector).base_score)
    except CVSSError:
        return None


def rate(vectors: Iterable[str], labels: Iterable[object]) -> tuple[Severity, float | None]:
    """The highest score counts. Version 2 is obsolete, and counts only if there is nothing else."""
    scores = {vector: score for vector in vectors if (score := base_score(vector)) is not None}
    current = [score for vector, score in scores.items() if "CVSS:" in vector]
    known = {_LABELS.get(label.lower()) for label in labels if isinstance(label, str)}
    labelled = next((name for name in SEVERITIES if name in known), None)
    if not current and (labelled or not scores):
        return labelled or "unknown", None
    score = max(current or scores.values())
    return next((name for name, floor in _FLOORS.items() if score >= floor), "low"), score
