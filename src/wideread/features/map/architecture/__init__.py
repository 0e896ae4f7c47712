"""A project's import cycles, and the diagrams of its components."""
