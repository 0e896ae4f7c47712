from benchmarks.pairs import evaluate, load_pairs, misses


def test_vulnerable_handlers_are_flagged_and_their_safe_twins_are_not():
    outcomes = evaluate(load_pairs())
    assert len(outcomes) >= 177
    assert misses(outcomes) == []
