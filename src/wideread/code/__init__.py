"""What parsers measure in code, for several features: metrics, structure and entry points."""
