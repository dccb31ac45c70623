"""Kernels for log-linear labelling of items, alone (maximum entropy) or in a chain (a CRF).

Training maximizes the likelihood of the evidence: the gradient is the labels' probability given the evidence, less
their probability without it. Gold labels, gaps and soft votes are all cases of that.
"""

import math

import numpy as np

from ..corpus.evidence import Votes
from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import inner_kernel, kernel
from .features import FeatureArrays, hash_items, mix
from .lanes import LANES, add_scaled
from .weights import Noise, Schedule, Table

# Smaller gradients are skipped. That saves most updates, and leaves most of the table zero.
NEGLIGIBLE = 0.01
RULED_OUT = 1e-12
_LOWEST_SCORE = -25.0
_RUN = 256  # About this many items are hashed at a time.


@inner_kernel
def kept_templates(count: int, dropout: float, salt: np.uint64, kept: Ints) -> int:
    """List in `kept` the templates that dropout spares; return their number."""
    size = 0
    for template in range(count):
        if (mix(salt + np.uint64(template)) >> np.uint64(54)) >= dropout * 1024:
            kept[size] = template
            size += 1
    return size


@inner_kernel
def vote_factor(votes: Votes, item: int, vote: int, noise: Noise) -> float:
    """The factor by which a vote raises its option over those with no vote."""
    if votes.binding[item]:
        return votes.weights[vote] / RULED_OUT
    return (1.0 + votes.weights[vote] / noise.floor) ** noise.strength


@inner_kernel
def _hashed_run(features: FeatureArrays, items: Ints, offsets: Ints, sequences: Ints) -> Ints:
    """The keys [templates, items] of the first few sequences, one after another."""
    count = size = 0
    while count < len(sequences) and size < _RUN:
        size += offsets[sequences[count] + 1] - offsets[sequences[count]]
        count += 1
    run, size = np.empty(size, np.int64), 0
    for sequence in sequences[:count]:
        for place in range(offsets[sequence], offsets[sequence + 1]):
            run[size] = items[place]
            size += 1
    return hash_items(features, run)


@inner_kernel
def _potentials(keys: Ints, first: int, count: int, templates: Ints, table: Table, labels: int) -> Floats:
    """The exponentiated scores [items, labels] of the chosen templates, for `count` columns of the keys."""
    values, _, shift, step = table
    width = (labels + LANES - 1) // LANES * LANES  # The table has a margin for the excess.
    scores = np.zeros((count, width), np.float32)
    for template in templates:
        for label in range(0, labels, LANES):
            for i in range(count):
                start = np.int64(keys[template, np.uint64(first + i)] >> shift)
                add_scaled(scores, i * width + label, values, start + label, step)
    potentials = np.empty((count, labels), np.float64)
    for i in range(count):
        best = scores[i, 0]
        for label in range(labels):
            best = max(best, scores[i, label])
        for label in range(labels):
            potentials[i, label] = math.exp(np.float32(max(scores[i, label] - best, _LOWEST_SCORE)))
    return potentials


@inner_kernel
def _weigh_by_votes(potentials: Floats, items: Ints, votes: Votes, noise: Noise) -> None:
    for i in range(len(items)):
        for vote in range(votes.offsets[items[i]], votes.offsets[items[i] + 1]):
            label = votes.options[vote]
            if votes.binding[items[i]]:
                potentials[i, label] = max(potentials[i, label], 1e-4)
            potentials[i, label] *= vote_factor(votes, items[i], vote, noise)


@inner_kernel
def _normalize(matrix: Floats, row: int) -> None:
    total = 0.0
    for column in range(matrix.shape[1]):
        total += matrix[row, column]
    for column in range(matrix.shape[1]):
        matrix[row, column] /= total


@kernel
def chain_marginals(potentials: Floats, transitions: Floats, pairs: Floats, sign: float) -> Floats:
    """Each item's label probabilities, by the forward-backward algorithm.

    `transitions` is [labels, labels], or empty for independent items. `sign` times the expected count of each
    transition is added to `pairs`.
    """
    length, labels = potentials.shape
    forward = potentials.copy()
    reach = np.empty(labels, np.float64)
    for i in range(length):
        if i and len(transitions):
            for label in range(labels):
                reach[label] = 0
            for before in range(labels):
                for label in range(labels):
                    reach[label] += forward[i - 1, before] * transitions[before, label]
            for label in range(labels):
                forward[i, label] *= reach[label]
        _normalize(forward, i)
    if not len(transitions):
        return forward
    backward = np.ones(labels, np.float64)
    for i in range(length - 2, -1, -1):
        for label in range(labels):
            reach[label] = backward[label] * potentials[i + 1, label]
        total = 0.0
        for before in range(labels):
            onward = 0.0
            for label in range(labels):
                onward += transitions[before, label] * reach[label]
            backward[before] = onward
            total += forward[i, before] * onward
        for before in range(labels):
            share = forward[i, before] / total
            if sign and share * backward[before] > 1e-4:
                for label in range(labels):
                    pairs[before, label] += sign * share * transitions[before, label] * reach[label]
            forward[i, before] = share * backward[before]
            backward[before] /= total
    return forward


@inner_kernel
def _transitions(table: Table, size: int) -> Floats:
    """The chain's weights are the table's last `size * size`."""
    transitions = np.empty((size, size), np.float64)
    start = len(table.values) - size * size
    for before in range(size):
        for label in range(size):
            transitions[before, label] = math.exp(np.float32(table.values[start + before * size + label]) * table.step)
    return transitions


@kernel
def learn(
    features: FeatureArrays,
    items: Ints,
    offsets: Ints,
    batch: Ints,
    salts: Ints,
    votes: Votes,
    table: Table,
    shape: tuple[int, int],
    schedule: Schedule,
    noise: Noise,
) -> None:
    """One AdaGrad step for each sequence `items[offsets[s]:offsets[s + 1]]` of the batch.

    `shape` is the number of labels, and the same again for a chain or else 0.
    """
    labels, chained = shape
    values, squares, rate = table.values, table.squares, np.float32(schedule.rate)
    kept = np.empty(len(features.seeds), np.int64)
    keys, last = np.empty((0, 0), np.uint64), 0
    for number in range(len(batch)):
        sequence = items[offsets[batch[number]] : offsets[batch[number] + 1]]
        if last == keys.shape[1]:
            keys, last = _hashed_run(features, items, offsets, batch[number:]), 0
        first, last = last, last + len(sequence)
        templates = kept[: kept_templates(len(kept), schedule.dropout, salts[number], kept)]
        potentials = _potentials(keys, first, len(sequence), templates, table, labels)
        transitions, pairs = _transitions(table, chained), np.zeros((chained, chained), np.float64)
        alone = chain_marginals(potentials, transitions, pairs, -1.0)
        _weigh_by_votes(potentials, sequence, votes, noise)
        informed = chain_marginals(potentials, transitions, pairs, 1.0)
        for i in range(len(sequence)):
            for label in range(labels):
                gradient = np.float32(informed[i, label] - alone[i, label])
                if abs(gradient) > NEGLIGIBLE:
                    for template in templates:
                        slot = (keys[template, first + i] >> table.shift) + np.uint64(label)
                        squares[slot] += gradient * gradient
                        values[slot] += rate * gradient / math.sqrt(squares[slot])
        for cell in range(chained * chained):
            slope, place = pairs[cell // chained, cell % chained], len(values) - chained * chained + cell
            squares[place] += slope * slope
            values[place] += rate * slope / math.sqrt(squares[place])


@kernel
def predict(
    features: FeatureArrays,
    items: Ints,
    offsets: Ints,
    votes: Votes,
    table: Table,
    shape: tuple[int, int],
    noise: Noise,
) -> Floats:
    """The label probabilities [items, labels] of the sequences that `offsets` bounds, given the votes."""
    labels, chained = shape
    probabilities = np.empty((offsets[-1] - offsets[0], labels), np.float32)
    templates, sequences = np.arange(len(features.seeds)), np.arange(len(offsets) - 1)
    transitions = _transitions(table, chained)
    keys, last = np.empty((0, 0), np.uint64), 0
    for number in sequences:
        sequence = items[offsets[number] : offsets[number + 1]]
        if last == keys.shape[1]:
            keys, last = _hashed_run(features, items, offsets, sequences[number:]), 0
        first, last = last, last + len(sequence)
        potentials = _potentials(keys, first, len(sequence), templates, table, labels)
        _weigh_by_votes(potentials, sequence, votes, noise)
        marginals = chain_marginals(potentials, transitions, transitions, 0.0)
        for i in range(len(sequence)):
            for label in range(labels):
                probabilities[offsets[number] - offsets[0] + i, label] = marginals[i, label]
    return probabilities
