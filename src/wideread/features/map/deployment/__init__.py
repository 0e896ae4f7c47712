"""What runs where, from Dockerfiles, Compose files, Kubernetes manifests and Procfiles."""
