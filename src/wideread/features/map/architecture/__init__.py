"""A project's components, layers and cycles, from its imports."""
