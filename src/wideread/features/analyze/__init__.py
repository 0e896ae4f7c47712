"""A review of a codebase: metrics, findings and what to fix first. Start at `tool.py`."""
