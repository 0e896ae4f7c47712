"""Telling private packages from public ones.

Each ecosystem's module turns its package managers' settings into routes, and `judging` holds every package
against them.
"""
