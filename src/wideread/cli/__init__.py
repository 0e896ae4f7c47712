"""The `wideread` command line. Start at `main.py`."""
