"""The known MCP servers, and which of them a design calls for."""
