"""Recommendations with no model, against model-labelled designs."""

import pytest

from benchmarks.designs import DESIGNS, HALVES, SERVERS, evaluate, left_empty, precision, recall, technologies
from wideread.features.recommend.catalog.servers import built_in_servers

MISSED = pytest.mark.xfail(strict=True, reason="The held-out half misses the aim: see docs/benchmarks.md.")


@pytest.mark.parametrize("half", ["open", pytest.param("held_out", marks=MISSED)])
def test_recommendations_are_precise_and_nearly_complete(half):
    outcomes = evaluate(half)
    # Only the figures are asserted on, so that a failure does not show which held-out designs were missed.
    precise, complete, empty = precision(outcomes), recall(outcomes), left_empty(outcomes)
    assert precise.ratio >= 0.9
    assert complete.ratio >= 0.8
    assert empty.ratio == 1


@pytest.mark.parametrize(("sets", "least"), [(HALVES, 0.9), (["misleading"], 0.6)])
def test_what_has_been_reached_is_kept(sets, least):
    outcomes = [outcome for each in sets for outcome in evaluate(each)]
    precise, complete = precision(outcomes), recall(outcomes)
    assert precise.ratio >= least
    assert complete.ratio >= 0.9


@pytest.mark.parametrize("half", [*HALVES, "misleading"])
def test_every_design_is_labelled(half):
    assert technologies(half).keys() == {file.stem for file in (DESIGNS / half).glob("*.md")}


def test_the_labels_keep_up_with_the_catalogue():
    ids = {server.id for server in built_in_servers()}
    assert {server for servers in SERVERS.values() for server in servers} <= ids
    unscored = {name.lower().replace(" ", "-") for name, servers in SERVERS.items() if not servers}
    assert unscored & ids <= {"prisma"}
