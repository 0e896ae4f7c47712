"""What the look-ups of advisories and releases share."""

from wideread.features.dependencies.lookups.pins import Looked, Pin

__all__ = ["Looked", "Pin"]
