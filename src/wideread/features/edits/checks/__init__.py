"""The checks that turn a model's reply into edits that apply exactly once. Start at `review.py`."""
