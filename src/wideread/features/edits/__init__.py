"""Edits that a model writes: proposing, applying and undoing them. Start at `propose.py`."""
