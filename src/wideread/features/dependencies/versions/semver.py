"""Semantic versions, for npm, Go and crates.io."""

import re

# Advisories also write 1.2 and 1.0.0beta. The dot that the latter needs keeps commit hashes out.
_VERSION = re.compile(
    r"[vV]?(?P<numbers>\d+(?P<dotted>\.\d+)*)"
    r"(?:(?:-|(?(dotted)(?=[A-Za-z])|(?!)))(?P<pre>[\w.-]+))?(?:\+[\w.+-]+)?",
    re.A,
)


def key(text: str) -> tuple[object, ...] | None:
    if not (found := _VERSION.fullmatch(text)):
        return None
    numbers = [int(number) for number in found["numbers"].split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    labels = found["pre"].split(".") if found["pre"] else []
    return numbers, not labels, [(0, int(label)) if label.isdigit() else (1, label) for label in labels]
