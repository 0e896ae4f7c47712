"""Numbers about code: lines, functions, duplicated blocks, churn and coupling. Start at `codebase.py`."""
