"""Follows untrusted input to the calls that it can abuse. `ir.py` and `rulebook.py` say how to add a language."""
