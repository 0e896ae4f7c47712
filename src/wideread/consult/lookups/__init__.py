"""Answering what a model asks to look up: files, definitions, text, usages and history."""
