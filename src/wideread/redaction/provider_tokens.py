"""Tokens that announce their provider with a prefix, found whatever surrounds them."""

import functools
import re
import string
from collections.abc import Iterator

from wideread.domain.secrets import Secret
from wideread.redaction.values import is_filler_or_joined_words

# Rule, prefix, rest. Each token must have 18 of [\w-] in a row, starting within 8 characters of its start.
_FORMATS = (
    ("github-token", r"gh[pousr]_", r"[A-Za-z0-9]{30,}"),
    ("github-token", r"github_pat_", r"\w{40,}"),
    ("gitlab-token", r"gl(?:pat|dt|rt|ptt|ft|cbt|oas|soat|imt|agent)-", r"[\w-]{20,}(?:\.\w\w\.\w{9})?"),
    ("google-api-key", r"AIza", r"[\w-]{30,}"),
    ("google-api-key", r"AQ\.A", r"[\w-]{40,}"),
    ("google-client-secret", r"GOCSPX-", r"[\w-]{20,}"),
    ("google-access-token", r"ya29\.", r"(?:\w\.)?[\w-]{20,}"),
    ("google-refresh-token", r"1//0", r"[\w-]{40,}"),
    ("aws-key-id", r"A(?:KIA|SIA|BIA|CCA)", r"[A-Z0-9]{16}(?![A-Z0-9])"),
    ("stripe-key", r"[sr]k_(?:live|test|prod)_", r"[A-Za-z0-9]{16,}"),
    ("stripe-webhook-secret", r"whsec_", r"[A-Za-z0-9+/]{24,}=*"),
    ("slack-token", r"x(?:ox[abcdeoprs]|app)-", r"[0-9][A-Za-z0-9-]{18,}"),
    ("anthropic-key", r"sk-ant-", r"[\w-]{24,}"),
    ("openai-key", r"sk-(?:proj|svcacct|admin|or-v1)-", r"[\w-]{24,}"),
    ("openai-key", r"sk-", r"[A-Za-z0-9]{20,}"),
    ("groq-key", r"gsk_", r"[A-Za-z0-9]{40,}"),
    ("xai-key", r"xai-", r"[A-Za-z0-9]{40,}"),
    ("perplexity-key", r"pplx-", r"[A-Za-z0-9]{40,}"),
    ("replicate-token", r"r8_", r"[A-Za-z0-9]{35,}"),
    ("hugging-face-token", r"hf_", r"[A-Za-z0-9]{30,}"),
    ("npm-token", r"npm_", r"[A-Za-z0-9]{30,}"),
    ("pypi-token", r"pypi-Ag", r"[\w-]{40,}"),
    ("rubygems-key", r"rubygems_", r"[0-9a-f]{40,}"),
    ("docker-token", r"dckr_[po]at_", r"[\w-]{20,}"),
    ("sendgrid-key", r"SG\.", r"[\w-]{20,24}\.[\w-]{30,}"),
    ("twilio-key", r"SK", r"[0-9a-f]{32}(?![A-Za-z0-9])"),
    ("mailgun-key", r"key-", r"[0-9a-f]{32}(?![A-Za-z0-9])"),
    ("shopify-token", r"shp(?:at|ca|pa|ss)_", r"[0-9a-fA-F]{32,}"),
    ("square-token", r"sq0(?:atp|csp)-", r"[\w-]{22,}"),
    ("digitalocean-token", r"do[opr]_v1_", r"[0-9a-f]{40,}"),
    ("databricks-token", r"dapi", r"[0-9a-f]{32,}"),
    ("vault-token", r"hv[sbr]\.", r"[\w-]{24,}"),
    ("atlassian-token", r"ATATT3", r"[\w=-]{40,}"),
    ("linear-key", r"lin_api_", r"[A-Za-z0-9]{32,}"),
    ("notion-token", r"ntn_", r"[A-Za-z0-9]{40,}"),
    ("postman-key", r"PMAK-", r"[0-9a-f-]{50,}"),
    ("grafana-token", r"gl(?:sa|c)_", r"[\w+/]{32,}=*"),
    ("sentry-token", r"sntry[su]_", r"[\w+/=]{40,}"),
    ("supabase-key", r"sb(?:p|_secret)_", r"[\w-]{30,}"),
    ("tailscale-key", r"tskey-", r"[\w-]{24,}"),
    ("age-key", r"AGE-SECRET-KEY-1", r"[A-Z0-9]{50,}"),
    ("jwt", r"eyJ", r"[^\W_]{15,}+(?:[_-][^\W_]++){0,4}\.[\w-]{3,}+\.[\w-]*(?:\.[\w-]{16,}){0,2}"),
)
_LOOK_BACK = 8

_ANY_PREFIX = re.compile("|".join(prefix for _, prefix, _ in _FORMATS))
# A token may follow an escape such as \n or %3D, but may not start in the middle of a word.
_TOKEN = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))(?:"
    + "|".join(f"{prefix}({rest})" for _, prefix, rest in _FORMATS)
    + ")"
)

# Looking for every prefix everywhere is slow. Long runs of token characters are rare and quick to find
# in a copy where each such character is "x".
_TOKEN_CHARACTERS = string.ascii_letters + string.digits + "_-"
_SILHOUETTE = bytes(ord("x" if chr(code) in _TOKEN_CHARACTERS else " ") for code in range(256))
_LONG_RUN = b"x" * 18
_ORDINARY_NAME = re.compile(
    r"[a-z_-]++(?>(?:[0-9]{1,5}+[a-z_-]*+){0,2})|[A-Z]*+_[A-Z_]++|[a-z_]*+(?>(?:[A-Z][a-z]{2,}+_?)+)"
)


@functools.cache
def _token_pattern() -> re.Pattern[str]:
    """It is slow to compile, and most commands never meet a prefix."""
    return re.compile(_TOKEN, re.ASCII)


def _long_runs(narrow: bytes) -> Iterator[tuple[int, int]]:
    silhouette, end = narrow.translate(_SILHOUETTE) + b" ", 0
    while (start := silhouette.find(_LONG_RUN, end)) >= 0:
        end = silhouette.find(b" ", start)
        yield start, end


def find_provider_tokens(text: str, narrow: bytes) -> Iterator[Secret]:
    """`narrow` is `text` with one byte for each character."""
    done = 0
    for start, end in _long_runs(narrow):
        if _ORDINARY_NAME.fullmatch(text, start, end):
            continue
        position = max(start - _LOOK_BACK, done)
        while prefix := _ANY_PREFIX.search(text, position, end):
            position = prefix.start() + 1
            if (token := _token_pattern().match(text, prefix.start())) and token.lastindex:
                position = done = token.end()
                if not is_filler_or_joined_words(token[token.lastindex]):
                    yield Secret(*token.span(), _FORMATS[token.lastindex - 1][0])
