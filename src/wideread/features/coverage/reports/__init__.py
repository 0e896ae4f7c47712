"""Coverage reports: found, read, merged and mapped to the project. Start at `read.py`."""
