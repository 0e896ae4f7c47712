from benchmarks.pairs import evaluate, load_pairs, misses


def test_vulnerable_handlers_are_flagged_and_their_safe_twins_are_not():
    outcomes = evaluate(load_pairs())
    wrong = "\n".join(misses(outcomes))
    assert len(outcomes) >= 170
    assert sum(each.caught for each in outcomes) / len(outcomes) >= 0.85, wrong
    assert sum(each.false_alarm for each in outcomes) / len(outcomes) <= 0.10, wrong
