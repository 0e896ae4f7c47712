"""From a model's reply to edits that apply exactly once, in the right place."""
