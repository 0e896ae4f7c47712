"""Models of what JavaScript has and Python lacks. Importing a module registers its models."""

from wideread.features.security.flow.models_javascript import callbacks, data
from wideread.features.security.flow.models_javascript.registry import JAVASCRIPT_MODELS

__all__ = ["JAVASCRIPT_MODELS", "callbacks", "data"]
