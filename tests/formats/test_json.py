import json
import re

import pytest

from wideread.formats.json import plain_json, values_in


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('{"a": [1, /* b,\n */ ], // c\n}', {"a": [1]}),
        ('{"a": "x,] // y /* z */ \\",}",}', {"a": 'x,] // y /* z */ ",}'}),
    ],
)
def test_comments_and_trailing_commas_go_and_nothing_moves(text, value):
    plain = plain_json(text)
    assert json.loads(plain) == value
    assert list(map(len, plain.split("\n"))) == list(map(len, text.split("\n")))


def test_wanted_values_are_found_among_prose_and_inside_unwanted_ones():
    text = 'So {"cut": then {"wrapper": {"a": 1}} and {"a": {"a": 2}}.'
    found = values_in(text, re.compile(r"\{"), 3, lambda value: "a" in value)
    assert [text[start:end] for _, start, end in found] == ['{"a": 1}', '{"a": {"a": 2}}']
    assert not list(values_in(text, re.compile(r"\{"), 2, lambda value: "a" in value))
