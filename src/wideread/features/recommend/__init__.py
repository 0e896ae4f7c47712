"""Recommending MCP servers for a design, and adding them to a client."""
