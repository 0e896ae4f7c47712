"""The shared sample of secrets in ordinary places, and what a pack lets through of such cases."""

import base64
import json
import random
import string
from pathlib import Path
from typing import NamedTuple

from tests.fake_secrets import made_up

SAMPLE = Path(__file__).parents[3] / "shared/samples/secrets.jsonl"
_PIECE = 8


class Case(NamedTuple):
    path: str
    template: str
    """The file's text, with "§" for the secret."""
    value: str


def sample_cases(seed=0):
    rows = map(json.loads, SAMPLE.read_text(encoding="utf-8").splitlines())
    return [
        Case(row["path"], row["text"].replace("KEY-ID", made_up("aws")), _value(row, seed)) for row in rows
    ]


def leaked(project, cases):
    """The cases of whose secret the pack shows any 8 characters in a row."""
    project.write({f"{n}/{case.path}": case.template.replace("§", case.value) for n, case in enumerate(cases)})
    packed = project.pack()
    templates = "".join(case.template for case in cases)
    return [case for case in cases if any(piece in packed and piece not in templates for piece in _pieces(case.value))]


def _pieces(value):
    return (value[start : start + _PIECE] for start in range(max(len(value) - _PIECE, 0) + 1))


def _value(row, seed):
    if "randomCharacters" in row:
        chance = random.Random(f"{row['path']}/{seed}")
        return "".join(chance.choices(string.ascii_letters + string.digits, k=row["randomCharacters"]))
    return row.get("value") or base64.b64encode(made_up("pem", seed).encode()).decode()
