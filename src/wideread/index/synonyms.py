"""Other words for the same idea. People ask about "rate limiting", and the code says `throttle`."""

from collections.abc import Iterator, Sequence

_GROUPS = """
rate limit, throttle
retry, backoff
timeout, time out, deadline
login, log in, sign in, authenticate, authentication
logout, log out, sign out
signup, sign up, registration
permission, authorization, access control
config, configuration, settings
cache, memoize
serialize, marshal
deserialize, unmarshal
tokenize, tokenizer, lexer
command line, cli
environment variable, env, environ
translate, translation, i18n, localization
paginate, pagination, paging
schedule, cron
email, mail, smtp
compress, compression, gzip
encrypt, encryption, cipher
tls, ssl
lock, mutex
cancel, cancellation, abort
deduplicate, dedup, dedupe
sanitize, escape
csrf, xsrf
cross origin, cors
database, db
shutdown, shut down, teardown
"""
_ENDINGS = ("ing", "ers", "ed", "er", "es", "s", "e")


def synonyms_in(terms: Sequence[str]) -> Iterator[str]:
    """The other spellings of each idea that is among these terms. One of several words is a phrase."""
    text = _stems(terms)
    for line in _GROUPS.strip().splitlines():
        spellings = line.split(", ")
        others = [each for each in spellings if _stems(each.split()) not in text]
        if len(others) < len(spellings):
            yield from others


def _stems(words: Sequence[str]) -> str:
    stems = (next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), word) for word in words)
    return f" {' '.join(stems)} "
