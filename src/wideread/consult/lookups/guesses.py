"""Keeping a model from learning whether it has guessed a secret.

The project's secrets are masked in a reply, and each look-up is repeated to the model above its answer. So a search
for the right password would come back as `[REDACTED]`, and one for a wrong password as it was written.
"""

import re
from dataclasses import replace

from wideread.checks.lookups import Lookup, lookups_in
from wideread.consult.requester import Requester
from wideread.domain.secrets import Secret, mask
from wideread.domain.source import Replacement, changed

_LONGEST_GUESS = 24
_NUMBERED = re.compile(r"\0(\d+)\0")


def sparing_guesses(requester: Requester) -> Requester:
    """Return a requester that leaves a short secret as it is where it stands in a look-up."""

    def secrets_in(reply: str) -> list[Secret]:
        secrets = requester.secrets_in(reply)
        if not secrets:
            return []
        numbers = (Replacement(start, end, f"\0{number}\0") for number, (start, end, _) in enumerate(secrets))
        in_the_answer = set(_NUMBERED.findall(lookups_in(changed(reply, numbers))[0]))
        return [
            secret
            for number, secret in enumerate(secrets)
            if str(number) in in_the_answer or secret.end - secret.start > _LONGEST_GUESS
        ]

    return replace(requester, secrets_in=secrets_in)


def for_the_caller(lookup: Lookup, requester: Requester) -> str:
    """Return a look-up as a receipt or a progress report names it, with every secret masked."""
    return str(Lookup(*(mask(text, requester.secrets_in(text)) for text in lookup)))
