"""How each server words a prompt that is too long, as its users report it, with our own figures put in."""

import json

import pytest

from wideread.models import openai_errors
from wideread.models.failures import Remedy

SIZE = 10_000
# What is left of our estimate: by a limit of 4,000 and a count of 20,000, by the limit alone, and by neither.
BOTH, LIMIT, NEITHER = 1800, 3600, 6000
_KEEP = "The number of tokens to keep from the initial prompt is greater than the context length"

WORDINGS = {
    "LM Studio": (
        f"{_KEEP} (n_keep: 20000>= n_ctx: 4000). Try to load the model with a larger context length",
        BOTH,
    ),
    "LM Studio, no figures": (f"{_KEEP}. Try to load the model with a larger context length", NEITHER),
    "LM Studio 0.3": (
        "Trying to keep the first 20000 tokens when context the overflows. However, the model is loaded with "
        "context length of only 4000 tokens, which is not enough.",
        BOTH,
    ),
    "LM Studio, while answering": ("Reached context length of 4000 tokens with model (arch: llama)", LIMIT),
    "Ollama": ("the prompt is longer than the context length currently available to the model", NEITHER),
    "Ollama, by how much": ("prompt too long; exceeded max context length by 12 tokens", NEITHER),
    "Ollama, message dropped": ("no user query found in messages", NEITHER),
    "Ollama's cloud": ("The prompt is too long: 20000, model maximum context length: 4000", BOTH),
    "llama.cpp": ("input (20000 tokens) is larger than the max context size (4000 tokens). skipping", BOTH),
    "llama-cpp-python": ("Requested tokens (20000) exceed context window of 4000", BOTH),
    "vLLM": (
        "You passed 20000 input tokens. However, the model's context length is only 4000 tokens. "
        "Please reduce the length of the input prompt.",
        BOTH,
    ),
    "vLLM, in characters": (
        "This model's maximum context length is 4000 tokens. However, your prompt contains 30000 characters",
        LIMIT,
    ),
    "SGLang": ("The input (20000 tokens) is longer than the model's context length (4000 tokens).", BOTH),
    "SGLang, scheduler": (
        "Input length (20000 tokens) exceeds the maximum allowed length (4000 tokens).",
        BOTH,
    ),
    "TGI": ("`inputs` tokens + `max_new_tokens` must be <= 4000. Given: 20000 `inputs` tokens", BOTH),
    "TGI, input": ("Input validation error: `inputs` must have less than 4000 tokens. Given: 20000", BOTH),
    "DS4": ("Prompt has 20,000 tokens, but the configured context size is 4,000 tokens", BOTH),
    "OpenAI": ("Your input exceeds the context window of this model.", NEITHER),
    "OpenAI, configured": (
        "Input tokens exceed the configured limit of 4000 tokens. Your messages resulted in 20000 tokens.",
        BOTH,
    ),
    "Anthropic": ("prompt is too long: 20000 tokens > 4000 maximum", BOTH),
    "Google": ("The input token count (20000) exceeds the maximum number of tokens allowed (4000).", BOTH),
    "Bedrock": ("Input is too long for requested model.", NEITHER),
    "Mistral": ("Prompt contains 20000 tokens, too large for model with 4000 maximum context length", BOTH),
    "xAI": ("This model's maximum prompt length is 4000 but the request contains 20000 tokens.", BOTH),
    "Groq": ("Please reduce the length of the messages or completion.", NEITHER),
    "Cerebras": (
        "Please reduce the length of the messages. Current length is 20000 while limit is 4000",
        BOTH,
    ),
    "Copilot": ("prompt token count of 20000 exceeds the limit of 4000", BOTH),
    "Kimi": ("Your request exceeded model token limit: 4000 (requested: 20000)", BOTH),
    "MiniMax": ("invalid params, context window exceeds limit (2013)", NEITHER),
    "DashScope": ("Range of input length should be [1, 4000]", LIMIT),
    "Z.ai": ("Prompt exceeds max length", NEITHER),
}


def as_a_response_and_in_a_stream(words):
    # Go's JSON escapes the sign.
    body = json.dumps({"error": words}).replace(">", "\\u003e").encode()
    return (
        openai_errors.from_response("m", 400, body, None, SIZE),
        openai_errors.from_stream("m", {"message": words}, SIZE),
    )


@pytest.mark.parametrize(("words", "limit"), WORDINGS.values(), ids=WORDINGS)
def test_an_overflow_and_its_figures(words, limit):
    errors = as_a_response_and_in_a_stream(words)
    assert [(error.remedy, error.token_limit) for error in errors] == [(Remedy.SHRINK, limit)] * 2


@pytest.mark.parametrize(
    "words",
    [
        "context deadline exceeded",
        "context canceled",
        "The request took too long.",
        "Request exceeded the maximum time allowed.",
        "Too many tokens, please wait before trying again.",
        "Rate limit reached on tokens per minute: Limit 10000, Used 9000, Requested 4000 tokens.",
        "max_tokens is too large: 8000.",
        "Unrecognized request argument supplied: context",
    ],
)
def test_other_complaints_in_similar_words(words):
    assert "CONTEXT_TOO_LARGE" not in [error.cause for error in as_a_response_and_in_a_stream(words)]
