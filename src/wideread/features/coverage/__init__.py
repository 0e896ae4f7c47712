"""What a project's tests miss. Start at `tool.py`."""
