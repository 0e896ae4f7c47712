import random

from wideread.code.architecture.ordering import weighted_layers, without_shortcuts
from wideread.code.graphs import distances, layers, shortest_cycle, strongly_connected


def test_groups_cycles_and_layers_agree_with_reachability_on_random_graphs():
    rng = random.Random(1)
    for _ in range(200):
        graph = {node: rng.sample(range(12), rng.randrange(3)) for node in range(10)}
        steps = {node: distances(graph, [node]) for node in range(12)}
        height = {node: number for number, layer in enumerate(layers(graph)) for node in layer}
        for group in strongly_connected(graph):
            start = group[0]
            assert set(group) == {node for node in steps[start] if start in steps[node]}
            lengths = [steps[start][node] + 1 for node in group if start in graph.get(node, ())]
            assert len(shortest_cycle(graph, start)) == min(lengths, default=0)
        for node, targets in graph.items():
            for target in targets:
                assert (
                    height[node] == height[target] if node in steps[target] else height[node] > height[target]
                )


def test_a_very_long_chain_or_cycle_needs_no_recursion():
    chain = {node: [node + 1] for node in range(50_000)}
    assert len(layers(chain)) == 50_001
    ring = chain | {50_000: [0]}
    assert len(strongly_connected(ring)) == 1
    assert shortest_cycle(ring, 0) == list(range(50_001))


def test_a_stray_edge_is_overruled_and_a_tie_shares_a_layer():
    weights = {("app", "db"): 9, ("db", "util"): 5, ("util", "app"): 1, ("a", "b"): 2, ("b", "a"): 2}
    assert weighted_layers([], weights) == [["a", "b", "util"], ["db"], ["app"]]


def test_an_edge_that_a_longer_path_implies_is_dropped():
    assert without_shortcuts([("a", "b"), ("b", "c"), ("c", "d"), ("a", "d")]) == [
        ("a", "b"),
        ("b", "c"),
        ("c", "d"),
    ]
