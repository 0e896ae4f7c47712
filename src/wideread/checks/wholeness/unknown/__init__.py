"""The names in new code that nothing provides. `check.py` runs the rest."""
