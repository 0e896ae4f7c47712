"""What users must know about a Gemini key that is not paid for, and how a reply shows that theirs is one."""

import re

UNPAID_KEY_TERMS = (
    "Google may train on, and have people read, what is sent with an unpaid key (ai.google.dev/terms)."
)
FREE_TIER_NOTE = f"Google applied a free-tier quota, so the key seems to be unpaid. {UNPAID_KEY_TERMS}"

# A quota's metric, or its id. The plain words are not enough: any service may mention a free tier.
_FREE_TIER_QUOTA = re.compile(r"\bgenerate_\w*free_tier|-FreeTier\b")


def names_a_free_tier_quota(reply: str) -> bool:
    return _FREE_TIER_QUOTA.search(reply) is not None
