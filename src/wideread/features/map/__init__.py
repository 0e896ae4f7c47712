"""A project's architecture, with diagrams. Start at `tool.py`."""
