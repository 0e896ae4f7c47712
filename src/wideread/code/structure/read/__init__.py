"""Reading scopes from a syntax tree. Each language's module has its `RULES`, by node type."""
