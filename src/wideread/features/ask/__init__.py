"""Questions about the code: `ask`, `locate` and `pack`."""
