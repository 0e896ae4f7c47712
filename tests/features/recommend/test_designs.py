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


@pytest.mark.parametrize(
    ("sets", "least_precision", "least_recall", "least_empty"),
    [
        (["open"], 1, 0.966, 3 / 3),
        (["held_out"], 0.833, 0.972, 2 / 3),
        (HALVES, 0.9, 0.969, 5 / 6),
        (["misleading"], 0.604, 1, 0 / 3),
    ],
)
def test_the_figures_in_the_docs_are_kept(sets, least_precision, least_recall, least_empty):
    outcomes = [outcome for each in sets for outcome in evaluate(each)]
    precise, complete, empty = precision(outcomes), recall(outcomes), left_empty(outcomes)
    assert round(precise.ratio, 3) >= least_precision
    assert round(complete.ratio, 3) >= least_recall
    assert empty.ratio >= least_empty


@pytest.mark.parametrize("half", [*HALVES, "misleading"])
def test_every_design_is_labelled(half):
    assert technologies(half).keys() == {file.stem for file in (DESIGNS / half).glob("*.md")}


def test_the_labels_keep_up_with_the_catalogue():
    ids = {server.id for server in built_in_servers()}
    assert {server for servers in SERVERS.values() for server in servers} <= ids
    unscored = {name.lower().replace(" ", "-") for name, servers in SERVERS.items() if not servers}
    assert unscored & ids <= {"prisma"}
