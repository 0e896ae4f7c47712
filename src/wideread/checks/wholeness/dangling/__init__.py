"""The usages and imports that remain of what a change took away. `check.py` runs the rest."""
