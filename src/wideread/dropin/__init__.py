"""Other programs' tool names, as thin adapters over our tools."""
