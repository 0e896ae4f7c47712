"""What the look-ups of advisories and releases share: pins, and a client of JSON services."""
