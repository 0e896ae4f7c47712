"""Recognising a complaint that a prompt is too long. Servers share no code for it, so this goes by their words."""

import re

# A bare "context" will not do: Go servers say "context deadline exceeded" of a timeout.
_WINDOW = r"(?:context[ _](?:length|size|window|limit)|available context|max_model_len|max_seq_len)"
_EXCESS = r"(?:exceed|(?:longer|larger|greater|more) than|too (?:long|large)|overflow|reached)"
_PROMPT = r"(?:prompt|input|messages?|request|payload)"
_BOUND = r"(?:max\w* (?:\w+ ){0,2}(?:length|tokens|size)|token limit|limit:? (?:of )?\d)"
_OVERFLOW = re.compile(
    "|".join(
        (
            rf"{_EXCESS}.{{0,60}}{_WINDOW}",
            rf"{_WINDOW}.{{0,60}}{_EXCESS}",
            r"maximum (?:context|model|prompt|allowed input) length",
            rf"{_PROMPT}[ _](?:(?:is|are|was|body|size) ){{0,2}}too[ _](?:long|large)",
            rf"{_PROMPT}(?: (?:token|length|size).{{0,40}})? exceed.{{0,30}}{_BOUND}",
            r"context overflow|too many (?:input )?tokens|token limit exceeded",
            r"reduce the length of the (?:messages|input|prompt)",
            r"input token count.{0,40}only supports up to",  # Vertex
            r"range of input length should be",  # DashScope
            r"`inputs` (?:tokens \+|must have less than)",  # Text Generation Inference
            r"prompt has .{0,40}configured context size",  # DS4
            r"no user query found in messages",  # Ollama, once it has dropped the message that did not fit
        )
    ),
    re.I,
)
# A limit for each minute is put in much the same words, and is cured by waiting.
_THROTTLING = re.compile(r"rate[ _]limit|throttl|per[ _]min|please wait", re.I)

# A figure of ten digits is no count of tokens.
_FIGURE = r"([1-9]\d{0,2}(?:,\d{3}){1,2}|[1-9]\d{0,8})\b(?!,\d| output| characters| bytes)"
_LIMITS = (
    rf"n_ctx\W+{_FIGURE}",
    rf"(?:{_WINDOW}|(?:model|prompt|allowed|allowed input) length|tokens allowed)(?:\W+(?:is|of|only))*\W+{_FIGURE}",
    rf"{_FIGURE} maximum",
    rf"(?:limit(?: is| of|:)?|up to|max size:|must be <=|less than|should be \[1,) {_FIGURE}",
)
# vLLM's "at least N" is left out: it stops counting one past the limit.
_COUNTS = (
    rf"(?:n_prompt_tokens|n_keep|given)\W+{_FIGURE}",
    rf"(?:requested(?: about| tokens)?|resulted in|you passed|keep the first|too long)\W+{_FIGURE}",
    rf"(?<!maximum )(?:{_PROMPT}|current)(?: (?:has|contains|length|token count|is|of))* \(?(?:length )?{_FIGURE}",
)


def is_overflow(complaint: str) -> bool:
    return bool(_OVERFLOW.search(complaint)) and not _THROTTLING.search(complaint)


def figures_in(complaint: str) -> tuple[int | None, int | None]:
    """Return the server's limit and its count of the prompt, in tokens, where it gave them."""
    return _first_figure(_LIMITS, complaint), _first_figure(_COUNTS, complaint)


def _first_figure(patterns: tuple[str, ...], complaint: str) -> int | None:
    matches = (re.search(pattern, complaint, re.I) for pattern in patterns)
    return next((int(found[1].replace(",", "")) for found in matches if found), None)
