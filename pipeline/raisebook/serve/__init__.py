"""Pages, the JSON API and MCP: thin interfaces over exported datasets and the one lookup."""
