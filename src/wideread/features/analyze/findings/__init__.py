"""What is worth telling about a codebase, with no model: one module for each focus. Start at `review.py`."""
