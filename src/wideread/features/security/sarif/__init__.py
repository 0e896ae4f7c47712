"""SARIF 2.1.0: reading what other scanners found, and an earlier scan of our own."""
