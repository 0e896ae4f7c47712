"""A project's third-party packages, from its lockfiles and manifests."""
