"""Calls that do not fit their parameters, and types that do not implement what they must."""
