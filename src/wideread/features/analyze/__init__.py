"""A review of a codebase: metrics, findings and what to fix first. Start at `tool.py`."""

from typing import Literal

# They are here so that `wire.py` and the workers of `findings/` need not import each other.
ReviewFocus = Literal["quality", "patterns", "dependencies", "security", "performance"]
ReviewSeverity = Literal["info", "warning", "error", "critical"]
