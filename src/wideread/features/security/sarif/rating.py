"""The weakness and severity of another scanner's result, from whichever of the usual fields it fills in."""

import re
from contextlib import suppress

from wideread.features.security.model import Severity
from wideread.features.security.rule_numbers import CWES_BY_RULE
from wideread.features.security.sarif.schema import Descriptor, Result
from wideread.features.security.weaknesses import cwe_in

_LEVELS: dict[str, Severity] = {"error": "high", "warning": "medium", "note": "low", "none": "info"}
_FLOORS: dict[Severity, float] = {"critical": 9, "high": 7, "medium": 4, "low": 0.1}
_MINOR = re.compile(r"10[15-7]|11[023]|311|4\d\d|60[367]")
_NUMBERED = {"ruff": re.compile(r"S(\d{3})"), "bandit": re.compile(r"B(\d{3})")}


def stated_cwe(result: Result, rule: Descriptor) -> int | None:
    for properties in (result.properties, rule.properties):
        if cwe := cwe_in(f"{properties.get('tags')} {properties.get('cwe')}"):
            return cwe
    for target in (each.get("target") for each in rule.relationships):
        if isinstance(target, dict) and "cwe" in str(target).lower():
            return cwe_in(f"{target.get('id')} cwe-{target.get('id')}")
    return None


def cwe_by_number(tool: str, rule_id: str) -> int | None:
    """Ruff gives no CWE, and bandit's can be as loose as CWE-20."""
    return CWES_BY_RULE.get(f"B{_number(tool, rule_id)}", (None,))[0]


def severity_of(tool: str, rule_id: str, result: Result, rule: Descriptor) -> Severity:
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
