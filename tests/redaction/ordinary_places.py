"""Made-up secrets in ordinary places, and which of them a pack lets through."""

import base64
import json
import random
import re
import string
from pathlib import Path
from typing import NamedTuple

from tests.fake_secrets import made_up
from tests.project import SAMPLES

SAMPLE = SAMPLES / "secrets.jsonl"
_PLACES = Path(__file__).with_name("places.txt")
_WORDS = "autumn badger copper dolphin falcon glacier harbor juniper lantern meadow orchid pepper".split()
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
    """The cases whose file, in a pack of them all, shows any 8 characters in a row of the secret."""
    files = {f"case{number}/{case.path}": case for number, case in enumerate(cases)}
    project.write({path: case.template.replace("§", case.value) for path, case in files.items()})
    packed = dict(re.findall(r'<file-\w+ path="([^"]+)"(.*?)</file-', project.pack(), re.DOTALL))
    assert packed
    return [
        case
        for path, case in files.items()
        if any(piece in packed.get(path, "") and piece not in case.template for piece in _pieces(case.value))
    ]


def _pieces(value):
    return (value[start : start + _PIECE] for start in range(max(len(value) - _PIECE, 0) + 1))


def _value(row, seed):
    if "randomCharacters" in row:
        chance = random.Random(f"{row['path']}/{seed}")
        return "".join(chance.choices(string.ascii_letters + string.digits, k=row["randomCharacters"]))
    return row.get("value") or base64.b64encode(made_up("pem", seed).encode()).decode()


def written_cases(seed=0):
    """Those of `places.txt`, each with a made-up value of its kind."""
    cases = []
    for entry in _PLACES.read_text(encoding="utf-8").split("\n=== ")[1:]:
        heading, _, template = entry.partition("\n")
        path, kind = heading.split()
        cases.append(Case(path, template + "\n", _made_up(kind, random.Random(f"{path}/{seed}"))))
    return cases


def _made_up(kind, chance):
    letters = "".join(chance.choices(string.ascii_letters + string.digits, k=32))
    first, second = chance.sample(_WORDS, 2)
    number = chance.randrange(10, 10_000)
    chosen = chance.choice(
        [
            f"{first.title()}{number}!",
            f"{first.title()}{second.title()}{number}",
            f"{first}{second}{number}",
            f"{first.title()}_{second}#{number}",
            f"{first.title()}{number % 10}{letters[:7]}",
        ]
    )
    return {"chosen": chosen, "generated": letters, "encoded": base64.b64encode(chosen.encode()).decode()}[
        kind
    ]
