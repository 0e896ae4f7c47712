"""Known vulnerabilities, from OSV's service or a folder of its records."""

from wideread.features.dependencies.advisories.finding import find_advisories
from wideread.features.dependencies.advisories.merging import Advisory
from wideread.features.dependencies.advisories.severity import SEVERITIES, Severity

__all__ = ["SEVERITIES", "Advisory", "Severity", "find_advisories"]
