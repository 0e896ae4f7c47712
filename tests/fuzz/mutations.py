"""Changes that leave JSON, TOML, YAML and XML well formed more often than changes to single bytes do."""

import re

_VALUE = re.compile(rb'"[^"\n]*"|\[[^\[\]]*\]|\{[^{}]*\}|[\w.-]+')
_WORD = re.compile(rb'[\w.-]+|(?<=")[^"\n]*(?=")|(?<=>)[^<\n]+(?=<)')
_VALUES = (
    b'"" [] {} [[1]] [{}] [null] ["a"] {"a":1} {a=1} 0 -1 1.5 1e999 true null nan NaN 1979-05-27'.split()
)
_SCRAPS = [
    *rb"\ud800 \u0000 \n \u001b \\ .. / * ** @ : # ${a} -1 0 1e999 nan".split(),
    *(
        text.encode()
        for text in ("", " ", "\n", "\r", "\r\n", "\x0c", "\x85", "\u2028", "\ufeff", "é", "²", "٣", "İ")
    ),
    b"9" * 25,
    b"9" * 4400,
    b"a" * 300,
]


def mutated(data, words, chance):
    return chance.choice(_MUTATIONS)(data, words, chance)


def _other_value(data, _, chance):
    return _swapped(data, _VALUE, [*_VALUES, *_VALUE.findall(data)[:20]], chance)


def _other_word(data, words, chance):
    return _swapped(data, _WORD, chance.choice([_SCRAPS, words or _SCRAPS]), chance)


def _insertion(data, words, chance):
    at = chance.randint(0, len(data))
    return data[:at] + chance.choice(chance.choice([_SCRAPS, words or _SCRAPS])) + data[at:]


def _new_line(data, words, chance):
    lines = data.split(b"\n")
    lines.insert(chance.randint(0, len(lines)), chance.choice(chance.choice([lines, words or lines])))
    return b"\n".join(lines)


def _lost_line(data, _, chance):
    lines = data.split(b"\n")
    del lines[chance.randrange(len(lines))]
    return b"\n".join(lines)


def _repetition(data, words, chance):
    """This is what shows backtracking and deep recursion."""
    at, size = chance.randint(0, len(data)), chance.choice([1, 1, 2, 3, 5, 8, 20])
    piece = (chance.choice(words) if words and chance.random() < 0.3 else data[at : at + size]) or b" "
    return data[:at] + piece * (chance.choice([40, 400, 4000]) // len(piece)) + data[at:]


def _swapped(data, pattern, choices, chance):
    start, end = chance.choice([found.span() for found in pattern.finditer(data)] or [(0, 0)])
    return data[:start] + chance.choice(choices) + data[end:]


_MUTATIONS = [*[_other_value, _other_word, _insertion, _new_line] * 4, _lost_line, _repetition]
