"""The components of a project, and the layers that they form."""
