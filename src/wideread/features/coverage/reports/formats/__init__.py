"""One file for each format of report. Each streams, so a large report is never held whole."""
