"""The fingerprints of an earlier scan, from our SARIF or our JSON."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from wideread.domain.errors import Cause, WidereadError
from wideread.features.security.sarif.files import BadReport, read_json
from wideread.features.security.sarif.schema import FINGERPRINT, Result, runs_of

_NOT_OURS = "it is not the SARIF or JSON of a wideread scan"


def read_baseline(file: Path, name: str) -> set[str]:
    try:
        document = read_json(file)
        return (
            _of_sarif(document) if isinstance(document, dict) and "runs" in document else _of_json(document)
        )
    except BadReport as error:
        raise WidereadError(
            Cause.INVALID_ARGUMENT,
            f"The baseline {name} cannot be used: {error}.",
            suggestion="Make one with: wideread scan -o baseline.sarif",
        ) from None


def _of_sarif(document: Any) -> set[str]:
    runs = [run for run in runs_of(document) if run.tool.driver.name == "wideread"]
    if not runs:
        raise BadReport(_NOT_OURS)
    try:
        results = [Result.model_validate(each) for run in runs for each in run.results or ()]
        return {each.partial_fingerprints[FINGERPRINT] for each in results}
    except (ValidationError, KeyError):
        raise BadReport("one of its results is damaged, or has no fingerprint") from None


def _of_json(document: Any) -> set[str]:
    try:
        if "securityScore" not in document["summary"]:
            raise BadReport(_NOT_OURS)
        if document.get("pages", 1) != 1:
            raise BadReport("it is one page of a longer result")
        return {str(each["id"]) for each in document["vulnerabilities"]}
    except (KeyError, TypeError):
        raise BadReport(_NOT_OURS) from None
