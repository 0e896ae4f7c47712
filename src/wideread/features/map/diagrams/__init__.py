"""Diagrams: what they show, and a writer for each format."""
