"""Which licence each package has, and whether a policy allows it."""
