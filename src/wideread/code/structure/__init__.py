"""Classes and calls: read from each file, then resolved across files."""
