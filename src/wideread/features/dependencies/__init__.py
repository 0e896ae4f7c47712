"""A project's third-party packages and their faults. Start at `tool.py`."""
