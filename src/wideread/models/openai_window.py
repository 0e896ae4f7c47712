"""The window of an OpenAI-compatible server: what it tells, and whether it cut a prompt without telling."""

import re
from collections.abc import Callable
from typing import Any

from wideread.models.interface import Prompt, Window
from wideread.models.openai_stream import count_in

_MOST_CHARACTERS_PER_TOKEN = 7
_RUN = re.compile(r"(\W)\1++")
# No window is smaller. A lower count is a stand-in, or leaves out what the server had cached.
_SMALLEST_WINDOW = 128
_USUAL_SIZES = [2**power for power in range(9, 21)]
# Ollama keeps from one token less than the window, or than half of it, to three more.
_MARGINS = range(-1, 4)


def from_model_list(listed: Any, model: str) -> Window | None:
    entries = listed.get("data") or []
    # OpenRouter does not list variants like `:nitro`.
    named = [
        entry for name in (model, model.rpartition(":")[0]) for entry in entries if entry.get("id") == name
    ]
    # llama.cpp answers with its one model whatever the name.
    if not named and not (len(entries) == 1 and "meta" in entries[0]):
        return None
    entry = (named or entries)[0]
    provider = entry.get("top_provider")
    sizes = (
        count_in(entry.get("meta"), "n_ctx"),
        count_in(entry, "max_model_len"),
        count_in(entry, "context_length"),
        # LM Studio has this in a list of its own, once it has loaded the model.
        count_in(entry, "loaded_context_length"),
        count_in(provider, "context_length"),
    )
    size, output = min(filter(None, sizes), default=None), count_in(provider, "max_completion_tokens")
    if not size:
        return None
    return Window(size, output) if output else Window(size)


def from_ollama(loaded: Any, model: str) -> Window | None:
    """Ollama settles on a window only when it loads the model."""
    names = (model.lower(), f"{model.lower()}:latest")
    for entry in loaded.get("models") or []:
        if str(entry.get("name")).lower() in names and (size := count_in(entry, "context_length")):
            return Window(size)
    return None


def was_cut(prompt: Prompt, counted: int, ask_window: Callable[[], Window | None]) -> bool:
    """Return True if the server silently cut the prompt. `counted` is how many tokens it says that it read."""
    if counted < _SMALLEST_WINDOW:
        return False
    if counted < prompt.tokens / 2 and counted < _fewest_tokens(prompt):
        return True
    if not any((counted - margin) % step == 0 for margin in _MARGINS for step in (500, 512)):
        return False
    # An honest count can be round by chance, so the server has the last word if it tells its window.
    if window := ask_window():
        could_overflow = prompt.tokens > 0.9 * window.size
        return _sits_at(counted, window.size) or (could_overflow and _sits_at(counted, window.size // 2))
    return counted < prompt.tokens and any(_sits_at(counted, size) for size in _USUAL_SIZES)


def _fewest_tokens(prompt: Prompt) -> float:
    """Bytes would mislead: a long indent, a ruled line or a word of Hindi can be one token."""
    return len(_RUN.sub(" ", prompt.system + prompt.user)) / _MOST_CHARACTERS_PER_TOKEN


def _sits_at(counted: int, size: int) -> bool:
    return counted - size in _MARGINS
