"""Weaknesses in code: `flow/` follows untrusted data, and `patterns/` needs no flow."""
