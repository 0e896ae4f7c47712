"""The MCP server, on standard streams or HTTP. Start at `server.py`."""
