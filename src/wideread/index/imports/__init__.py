"""The import graph, built from what each language's reader and resolver find."""
