"""Each target on its seeds, so that none can rot between runs of the fuzzer."""

import random

import pytest

from tests.fuzz.mutations import mutated
from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_target_passes_on_its_seeds(name):
    assert TARGETS[name].seeds
    for seed in TARGETS[name].seeds:
        TARGETS[name].check(seed.encode())


@pytest.mark.parametrize("data", [b"", b'{"a": [1]}'])
def test_any_input_can_be_mutated(data):
    chance = random.Random(0)
    assert len({mutated(data, [b"word"], chance) for _ in range(100)}) > 10
