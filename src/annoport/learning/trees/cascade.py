"""Parsing as a cascade, in which each stage refines the beliefs of the one before.

1. Coarse features score every head in reach, and a few are kept.
2. First-order features give probabilities over projective trees, and fewer are kept.
3. Second-order features, weighted by those probabilities, give better ones.
4. Crossing features let arcs leave the projective tree, and the best spanning tree is taken.

In training each stage moves toward its own probabilities given the votes.
"""

import math
from typing import NamedTuple

import numpy as np

from ...corpus.evidence import Votes
from ...runtime.arrays import Bools, Floats, Ints
from ...runtime.kernels import inner_kernel, kernel
from ..chains import kept_templates, vote_factor
from ..features import FeatureArrays
from ..weights import Noise, Schedule, Table
from .graph import Graph, best_tree, graph_of, local_marginals, projective_marginals
from .scoring import Words, add_scores, arc_keys, context_keys, crossing_keys, mark_heads, update, words_of

_REACH = 60
_MOST_HEADS = 10
_LEAST_BELIEF = 0.005
_SECOND_CHANCE = 4  # The second pruning is this much milder than the first.
_FIRST_ORDER_LOSS = 0.3
_UNPROJECTIVE = 0.02
_LOWEST_SCORE = -25.0
_PROJECTIVE, _LOCAL = True, False


class Layout(NamedTuple):
    """The templates of each stage as rows of indices, and what else the features need."""

    coarse: Ints
    fine: Ints
    context: Ints
    landmarks: Ints  # The classes whose words are counted between a head and its dependent.
    minor: Ints  # The classes whose words mark their head, as a preposition does.
    affinity: Floats  # [CLASSES, CLASSES]: a fixed score for each class of dependent under each class of head.
    refinements: int  # How often the second-order stage runs.


@inner_kernel
def _anchors(length: int, votes: Votes, start: int) -> Ints:
    """For each word, the nearest words to its left and right that are not tied to a certain head.

    Arcs to these are never pruned, so there is always a tree that keeps all certain heads.
    """
    anchors = np.zeros((length + 1, 2), np.int64)
    last = 0
    for node in range(1, length + 1):
        anchors[node, 0], anchors[node, 1] = node - 1, node - 1
        first, stop = votes.offsets[start + node - 1], votes.offsets[start + node]
        if not (votes.binding[start + node - 1] and stop == first + 1 and votes.options[first] > 0):
            anchors[node, 0], anchors[last, 1] = last, node
            last = node
    return anchors


@inner_kernel
def _all_arcs(anchors: Ints, votes: Votes, start: int) -> Graph:
    """Every arc from the root or within reach, and those that have a vote or an anchor."""
    length = len(anchors) - 1
    offsets = np.zeros(length + 2, np.int64)
    heads = np.empty(
        length * (min(length, 2 * _REACH) + 3) + votes.offsets[start + length] - votes.offsets[start], np.int64
    )
    size = 0
    for dependent in range(1, length + 1):
        for head in range(length + 1):
            wanted = head == 0 or abs(head - dependent) <= _REACH
            if not wanted:
                wanted = head == anchors[dependent, 0] or head == anchors[dependent, 1]
                for vote in range(votes.offsets[start + dependent - 1], votes.offsets[start + dependent]):
                    wanted |= votes.options[vote] == head
            if wanted and head != dependent:
                heads[size] = head
                size += 1
        offsets[dependent + 1] = size
    return graph_of(heads[:size], offsets)


@inner_kernel
def _vote_factors(graph: Graph, votes: Votes, start: int, noise: Noise) -> Floats:
    factors = np.ones(len(graph.heads), np.float64)
    for node in range(1, len(graph.incoming_offsets) - 1):
        for vote in range(votes.offsets[start + node - 1], votes.offsets[start + node]):
            for arc in range(graph.incoming_offsets[node], graph.incoming_offsets[node + 1]):
                if graph.heads[arc] == votes.options[vote]:
                    factors[arc] = vote_factor(votes, start + node - 1, vote, noise)
    return factors


@inner_kernel
def _marginals(graph: Graph, scores: Floats, factors: Floats, projective: bool) -> Floats:
    """Arc probabilities, with the votes' `factors` unless those are empty."""
    weights = np.empty(len(scores), np.float64)
    offsets = graph.incoming_offsets
    for node in range(1, len(offsets) - 1):
        best = -math.inf
        for arc in range(offsets[node], offsets[node + 1]):
            best = max(best, scores[arc])
        for arc in range(offsets[node], offsets[node + 1]):
            weights[arc] = math.exp(np.float32(max(scores[arc] - best, _LOWEST_SCORE)))
            if len(factors):
                weights[arc] *= factors[arc]
    return projective_marginals(graph, weights) if projective else local_marginals(graph, weights)


@inner_kernel
def _prune(graph: Graph, alone: Floats, moved: Floats, anchors: Ints) -> tuple[Graph, Ints]:
    """Keep each word's likely heads, and those that votes have `moved` up.

    Its neighbours stay too, so that a projective tree always remains. Also returns the kept arcs' old numbers."""
    offsets = graph.incoming_offsets
    heads, kept_offsets = np.empty(len(graph.heads), np.int64), np.zeros(len(offsets), np.int64)
    kept, size = np.empty(len(heads), np.int64), 0
    for node in range(1, len(offsets) - 1):
        bar, count = _LEAST_BELIEF / 2, _MOST_HEADS + 1
        while count > _MOST_HEADS:
            bar, count = bar * 2, 0
            for arc in range(offsets[node], offsets[node + 1]):
                count += alone[arc] > bar
        for arc in range(offsets[node], offsets[node + 1]):
            head = graph.heads[arc]
            needed = abs(head - node) == 1 or head == anchors[node, 0] or head == anchors[node, 1]
            if needed or alone[arc] > bar or (len(moved) and moved[arc] > 0.02):
                heads[size], kept[size] = head, arc
                size += 1
        kept_offsets[node + 1] = size
    return graph_of(heads[:size], kept_offsets), kept[:size]


@inner_kernel
def _taken(values: Floats, kept: Ints) -> Floats:
    taken = np.empty(len(kept), np.float64)
    for arc in range(len(kept)):
        taken[arc] = values[kept[arc]]
    return taken


@inner_kernel
def _affinities(words: Words, graph: Graph, affinity: Floats) -> Floats:
    scores = np.empty(len(graph.heads), np.float64)
    for arc in range(len(scores)):
        scores[arc] = affinity[words.classes[graph.dependents[arc]], words.classes[graph.heads[arc]]]
    return scores


@inner_kernel
def _spared(templates: Ints, dropout: float, salt: np.uint64) -> Ints:
    kept = np.empty(len(templates), np.int64)
    spared = np.empty((kept_templates(len(templates), dropout, salt, kept), templates.shape[1]), np.uint32)
    for row in range(len(spared)):
        for column in range(templates.shape[1]):
            spared[row, column] = templates[kept[row], column]
    return spared


@inner_kernel
def _gradients(graph: Graph, scores: Floats, factors: Floats, alone: Floats, projective: bool) -> Floats:
    """How far the votes move each arc's probability from what it is `alone`."""
    gradients = _marginals(graph, scores, factors, projective)
    for arc in range(len(alone)):
        gradients[arc] -= alone[arc]
    return gradients


@inner_kernel
def _run(
    words: Words,
    start: int,
    votes: Votes,
    layout: Layout,
    table: Table,
    schedule: Schedule,
    noise: Noise,
    salt: np.uint64,
) -> tuple[Graph, Floats, Floats]:
    """The cascade on one sentence: its graph, the arcs' probabilities given the votes, and the votes' factors.

    With a rate above 0 it also learns. Then each stage sees the beliefs that it would have without votes.
    """
    length, learning, nothing = len(words.classes) - 1, schedule.rate > 0, np.empty(0, np.float64)

    anchors = _anchors(length, votes, start)
    graph = _all_arcs(anchors, votes, start)
    coarse = arc_keys(
        words, graph, _spared(layout.coarse, schedule.dropout, salt), layout.landmarks, False, table.shift
    )
    scores = add_scores(coarse, table, _affinities(words, graph, layout.affinity))
    alone = _marginals(graph, scores, nothing, _LOCAL)
    moved = nothing
    if votes.offsets[start + length] > votes.offsets[start]:
        moved = _gradients(graph, scores, _vote_factors(graph, votes, start, noise), alone, _LOCAL)
    if learning:
        update(coarse, table, moved, schedule.rate)

    graph, _ = _prune(graph, alone, moved, anchors)
    factors = _vote_factors(graph, votes, start, noise)
    seen = nothing if learning else factors
    templates = _spared(layout.fine, schedule.dropout, salt + np.uint64(1000))
    fine = arc_keys(words, graph, templates, layout.landmarks, True, table.shift)
    first = add_scores(fine, table, _affinities(words, graph, layout.affinity))
    belief = _marginals(graph, first, seen, _PROJECTIVE)
    first_moved = _gradients(graph, first, factors, belief, _PROJECTIVE) if learning else nothing

    # An arc stays if it is likely in a projective tree, or very likely outside one.
    alone = _marginals(graph, first, seen, _LOCAL)
    for arc in range(len(alone)):
        alone[arc] = _SECOND_CHANCE * max(belief[arc], alone[arc] / 10)
    graph, kept = _prune(graph, alone, first_moved, anchors)
    first, belief, factors = _taken(first, kept), _taken(belief, kept), _taken(factors, kept)
    seen = nothing if learning else factors

    templates = _spared(layout.context, schedule.dropout, salt + np.uint64(2000))
    second, context = first, fine
    for _ in range(layout.refinements):
        mark_heads(words, graph, belief, layout.minor)
        context = context_keys(words, graph, belief, templates, table.shift)
        second = add_scores(context, table, first)
        belief = _marginals(graph, second, seen, _PROJECTIVE)
    if learning:
        moved = _gradients(graph, second, factors, belief, _PROJECTIVE)
        update(context, table, moved, schedule.rate)
        for arc in range(len(first_moved)):
            first_moved[arc] *= _FIRST_ORDER_LOSS
        for arc in range(len(kept)):
            first_moved[kept[arc]] += moved[arc]
        update(fine, table, first_moved, schedule.rate)
        if not schedule.fresh:  # On sentences that it has memorized, the last stage would learn to be too sure.
            return graph, belief, factors

    local = _marginals(graph, second, seen, _LOCAL)
    crossing = crossing_keys(words, graph, belief, local, table.shift)
    for arc in range(len(local)):
        local[arc] = math.log(belief[arc] + _UNPROJECTIVE * local[arc] + 1e-9)
    third = add_scores(crossing, table, local)
    belief = _marginals(graph, third, nothing, _LOCAL)
    if learning:
        update(crossing, table, _gradients(graph, third, factors, belief, _LOCAL), schedule.rate)
    return graph, belief, factors


@inner_kernel
def _decode(graph: Graph, belief: Floats, factors: Floats, binding: Bools, heads: Ints, confidence: Floats) -> None:
    """Fill in the tree with the most heads expected right, among those that keep every certain head."""
    scores = belief.copy()
    for arc in range(len(scores)):
        if binding[graph.dependents[arc] - 1] and factors[arc] <= 1:
            scores[arc] -= len(scores)
    tree = best_tree(graph, scores)
    for arc in range(len(scores)):
        word = graph.dependents[arc] - 1
        rank = int(tree[word] != arc)
        if belief[arc] >= confidence[word, rank]:
            heads[word, rank], confidence[word, rank] = graph.heads[arc], belief[arc]


@kernel
def sweep(
    features: FeatureArrays,
    classes: Ints,
    offsets: Ints,
    batch: Ints,
    salts: Ints,
    votes: Votes,
    layout: Layout,
    table: Table,
    schedule: Schedule,
    noise: Noise,
    heads: Ints,
    confidence: Floats,
) -> None:
    """Learn from the batch's sentences or, at a rate of 0, parse them. As two kernels these would compile for longer.

    Parsing gives each word its head and its likeliest other one in `heads` [words, 2], with their `confidence`.
    """
    for number in range(len(batch)):
        start, stop = offsets[batch[number]], offsets[batch[number] + 1]
        words = words_of(features, classes, start, stop)
        graph, belief, factors = _run(words, start, votes, layout, table, schedule, noise, salts[number])
        if not schedule.rate:
            _decode(graph, belief, factors, votes.binding[start:stop], heads[start:stop], confidence[start:stop])
