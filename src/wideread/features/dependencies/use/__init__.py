"""How a project uses its packages: which are duplicated, which are unused, and how large they are."""
