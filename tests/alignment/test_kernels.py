"""The kernels against slow, plain references."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annoport.alignment.aligner import bitext_of
from annoport.alignment.bitext import LONGEST
from annoport.alignment.candidates import find_candidates
from annoport.alignment.classifier import SENDERS, shipped_classifier
from annoport.alignment.guidance import Part
from annoport.alignment.hmm import BAND_OF, BANDS, Chain, chain_posteriors
from annoport.alignment.lattice import fill_lattice
from annoport.alignment.shards import Shard
from annoport.alignment.spaces import words_between_spaces
from annoport.alignment.spelling import romanize, signatures
from annoport.alignment.table import Table, look_up
from annoport.alignment.vocabulary import LEVELS
from annoport.corpus import Text
from annoport.segmentation import split_on_spaces


@pytest.mark.parametrize("steps_are_rows", [True, False])
@pytest.mark.parametrize(("steps", "states"), [(1, 1), (2, 4), (4, 3), (5, 2)])
def test_forward_backward_equals_a_sum_over_all_paths(steps, states, steps_are_rows):
    rng = np.random.default_rng(steps)
    emission, unlinked, jumps = (
        rng.uniform(0.1, 1, shape).astype(np.float32) for shape in [(steps, states), steps, (2, 3, BANDS)]
    )
    step_roles, state_roles = (rng.integers(1, 3, size, np.uint8) for size in (steps, states))
    expected, expected_jumps, total = np.zeros((steps, states)), np.zeros(jumps.shape), 0
    for path in product([None, *range(states)], repeat=steps):
        weight, place, cells, taken = 1.0, -1, np.zeros(expected.shape), np.zeros(jumps.shape)
        for step, state in enumerate(path):
            if state is None:
                weight *= unlinked[step]
                continue
            used = [0, 1], [state_roles[place] if place >= 0 else 0, step_roles[step]], BAND_OF[state - place + LONGEST]
            weight *= emission[step, state] * jumps[used].prod()
            taken[used] += 1
            cells[step, state], place = 1, state
        weight *= jumps[0, 0, BAND_OF[states - place + LONGEST]]
        expected, expected_jumps, total = expected + weight * cells, expected_jumps + weight * taken, total + weight

    laid_out = (lambda cells: cells.ravel()) if steps_are_rows else (lambda cells: cells.T.ravel())
    offsets = np.array([0, steps]), np.array([0, states])
    found, found_jumps = np.full(steps * states, np.nan, np.float32), np.zeros_like(jumps)
    chain = Chain(*offsets, step_roles, state_roles, steps_are_rows, laid_out(emission), unlinked)
    chain_posteriors(chain, jumps, 1e-9, found, found_jumps)
    assert found == pytest.approx(laid_out(expected) / total, abs=1e-5)
    assert found_jumps == pytest.approx(expected_jumps / total * (steps > 1), abs=1e-5)


def test_the_table_answers_as_a_dict_does():
    rng = np.random.default_rng(0)
    source, target = rng.integers(0, 40, (2, LEVELS, 60), np.int32)
    counts = {(int(a), int(b)): a / 2 + b for a, b in rng.integers(1, 40, (900, 2))}
    keys = np.array([a << 32 | b for a, b in counts], np.uint64)
    table, bounds = Table.of(keys, np.array([*counts.values()], np.float32)), np.array([0, 25, 60])
    found = np.full((LEVELS, 25**2 + 35**2), np.nan, np.float32)
    look_up(table, source, target, bounds, bounds, False, found)
    cells = [*product(range(25), repeat=2), *product(range(25, 60), repeat=2)]
    assert found.tolist() == [
        [counts.get((a[i], b[j]), 0) for i, j in cells] for a, b in zip(source, target, strict=True)
    ]


@pytest.fixture(scope="module")
def lattice_of(aligned, text):
    aligner = aligned.aligner
    bitext = bitext_of((aligner.source, aligner.target), Part.of(text))

    def lattice(*pieces):
        pieces = np.array(pieces)
        (batch,) = Shard.of(bitext, [pieces], aligner.memory.recall(bitext.fingerprints(pieces))).batches()
        return fill_lattice(batch, aligner.statistics, aligner.beam)

    return lattice


def test_a_pair_is_judged_by_the_links_of_all_other_pairs(aligned, lattice_of):
    own_links = aligned.aligner.memory.links.unpack()
    everything = lattice_of(*range(len(aligned))).batch
    rows = everything.source_offsets[own_links.pair_of_link()] + own_links.source
    columns = everything.target_offsets[own_links.pair_of_link()] + own_links.target
    # A pair in which two words have the same stem.
    piece = next(p for p, pair in enumerate(aligned) if len({word[:3] for word in pair.source}) < len(pair.source))
    lattice, others = lattice_of(piece), own_links.pair_of_link() != piece
    for level in range(LEVELS):
        counts = Counter()
        units = everything.source.units[level, rows[others]], everything.target.units[level, columns[others]]
        for a, b, weight in zip(*units, own_links.weight[others], strict=True):
            counts[a, b] += float(weight)
        cells = product(lattice.batch.source.units[level], lattice.batch.target.units[level])
        expected = np.array([counts[cell] for cell in cells])
        assert lattice.counts[level] == pytest.approx(expected**2 / (expected + 0.1), abs=1e-3)
        linked = [
            sum(count for (a, _), count in counts.items() if a == unit) for unit in lattice.batch.source.units[level]
        ]
        assert lattice.usage[0].linked[level] == pytest.approx(linked, abs=1e-3)


@pytest.mark.parametrize("name", ["deep", "light"])
def test_the_classifier_equals_a_cell_by_cell_reference(aligned, lattice_of, name):
    lattice, classifier = lattice_of(3, 4), shipped_classifier(name)
    found = find_candidates(lattice, aligned.aligner.statistics, 0.001)
    links = lattice.links_at(found.cells, found.cells)
    cells = [(piece, i, j) for piece in (0, 1) for i, j in links[piece]]
    offsets = lattice.batch.source_offsets, lattice.batch.target_offsets
    words = [(side, piece, n) for side in (0, 1) for piece in (0, 1) for n in range(np.diff(offsets[side])[piece])]
    around = [(-1, -1), (1, 1), (-1, 1), (1, -1), (-1, 0), (1, 0), (0, -1), (0, 1)]

    def dense(layer, *inputs):
        return np.concatenate([*inputs, [1]]) @ layer

    def six_words(values, size, piece, i, j):
        return [
            values.get((side, piece, n + way), np.zeros(size)) for way in (0, -1, 1) for side, n in ((0, i), (1, j))
        ]

    word_layer, cell_layer, *updates, last = classifier.layers
    meaning = {word: dense(word_layer, row).clip(0) for word, row in zip(words, found.word_features, strict=True)}
    state = {
        cell: dense(cell_layer, row, *six_words(meaning, word_layer.shape[1], *cell)).clip(0)
        for cell, row in zip(cells, found.cell_features, strict=True)
    }
    for layer in updates:
        size = (len(layer) - 1 - layer.shape[1]) // SENDERS
        sent, pooled = {cell: values[:size] for cell, values in state.items()}, {}
        for (piece, i, j), message in sent.items():
            for word in (0, piece, i), (1, piece, j):
                pooled[word] = pooled.get(word, 0) + message
        for piece, i, j in cells:
            heard = [sent.get((piece, i + down, j + right), np.zeros(size)) for down, right in around]
            own = state[piece, i, j]
            state[piece, i, j] = own + dense(layer, own, *heard, *six_words(pooled, size, piece, i, j)).clip(0)
    expected = [1 / (1 + np.exp(-dense(last, state[cell])[0])) for cell in cells]
    assert classifier.probabilities(found) == pytest.approx(expected, abs=1e-4)


def test_names_look_alike_across_scripts():
    bits = signatures(romanize(["amsterdam", "амстердам", "window", ",", "，"])).T
    assert (bits[0] == bits[1]).all()
    assert (bits[3] == bits[4]).all()
    assert np.bitwise_count(bits[0] & bits[2]).sum() <= 3


@settings(deadline=None)
@given(st.lists(st.text([*"ab_語😀\ud800\0\u200b\u3001", *" \t\n\x1c\x85\xa0\u2028\u3000"], max_size=30), max_size=30))
def test_words_are_split_as_python_splits_them(lines):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("annoport.alignment.spaces._AT_ONCE", 8)
        ours, plain = words_between_spaces(Text(lines)), split_on_spaces(Text(lines))
    assert (ours.form.table, ours.form.strings()) == (plain.form.table, plain.form.strings())
    assert ours.segment_word_offsets.tolist() == plain.segment_word_offsets.tolist()
