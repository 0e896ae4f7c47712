"""One reader for each general file format, and one writer of diffs."""
