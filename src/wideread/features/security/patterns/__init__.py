"""Rules that need no data flow: a call, a setting or a handler that is risky as it is written."""
