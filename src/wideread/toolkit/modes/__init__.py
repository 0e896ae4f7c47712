"""Expert modes: working methods for a model, as Markdown."""

from wideread.toolkit.modes.library import BUILT_IN, Mode, list_modes, mode_prompt

__all__ = ["BUILT_IN", "Mode", "list_modes", "mode_prompt"]
