from itertools import combinations, product

import numpy as np
import pytest
from support import is_tree

from annoport.learning.trees.graph import best_tree, graph_of, projective_marginals


def random_graph(seed):
    """Some arcs are missing, but each word keeps its left neighbour, so a tree exists."""
    random = np.random.default_rng(seed)
    length = random.integers(1, 7)
    choices = [
        [head for head in range(length + 1) if head == word - 1 or (head != word and random.random() < 0.7)]
        for word in range(1, length + 1)
    ]
    graph = graph_of(np.concatenate(choices), np.cumsum([0, 0, *map(len, choices)]))
    return graph, random.random(len(graph.heads)) + 0.01


def all_trees(graph):
    offsets = graph.incoming_offsets
    every = map(list, product(*(range(offsets[word], offsets[word + 1]) for word in range(1, len(offsets) - 1))))
    return [arcs for arcs in every if is_tree(graph.heads[arcs].tolist())]


def is_projective(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return not any(a < c < b < d or c < a < d < b for (a, b), (c, d) in combinations(spans, 2))


@pytest.mark.parametrize("seed", range(40))
def test_projective_marginals_equal_enumeration(seed):
    graph, weights = random_graph(seed)
    expected, total = np.zeros(len(weights)), 0
    for arcs in all_trees(graph):
        if is_projective(graph.heads[arcs]):
            expected[arcs] += weights[arcs].prod()
            total += weights[arcs].prod()
    assert projective_marginals(graph, weights) == pytest.approx(expected / total)


@pytest.mark.parametrize("seed", range(150))
def test_best_tree_equals_enumeration(seed):
    graph, weights = random_graph(seed)
    scores = np.round(weights * 4 - 2) if seed % 3 == 0 else weights  # Ties and negative scores too.
    arcs = best_tree(graph, scores)
    assert is_tree(graph.heads[arcs].tolist())
    assert scores[arcs].sum() == pytest.approx(max(scores[tree].sum() for tree in all_trees(graph)))
