"""Where a symbol is used. The work is done by the index of names; this is its tool."""
