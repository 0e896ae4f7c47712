"""The index of names: what each name in the code refers to. Start at `usages.py`, then `resolver.py`."""
