import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from annoport.corpus import Corpus
from annoport.translation import word_order
from annoport.translation.hypotheses import DYNAMIC
from annoport.translation.mira import bleu_counts, mira_epoch
from annoport.translation.search import Limits
from annoport.translation.text import END, START, Sentences
from annoport.translation.translator import Translator


@pytest.fixture(scope="module")
def translator(toy_model):
    return Translator.load(toy_model)


def batch_of(translator, words):
    corpus = Corpus.of_words([words])
    source = translator.reading.source(corpus, corpus.sentence_offsets, translator.vocabulary)[0]
    return translator.decoder.prepare(source, str.split)


def derivations(options, left, taken=()):
    if not left:
        yield taken
    for option in range(len(options)):
        if (span := set(range(options.start[option], options.stop[option]))) <= left:
            yield from derivations(options, left - span, (*taken, option))


def plain_features(decoder, batch, steps):
    """A whole translation's features, straight from their definitions."""
    options, own, orientations = batch.scored
    (jumps, losses), contexts = batch.orders[0], batch.contexts[0]
    rows = np.concatenate([batch.words[slice(*options.word_offsets[step : step + 2])] for step in steps])
    features, whole = Counter(), np.array([0, len(rows)])
    features["language model"] = decoder.words.score(Sentences(rows[:, 0].copy(), whole))[0]
    features["class model"] = decoder.class_model.score(Sentences(rows[:, 1].copy(), whole))[0]
    ranks, anchors = [START] * 3 + [*rows[:, 2], END], [-1, *rows[:, 3], len(contexts)]
    for place, anchor in enumerate(anchors[1:]):
        history = sum(decoder.joint.target[back, ranks[place + 2 - back]] for back in range(3))
        hidden = np.maximum(contexts[min(anchor, len(contexts) - 1)] + history, 0)
        features["joint model"] += hidden @ decoder.joint.target[3, ranks[place + 3]]
        features["jumps"] += jumps[anchors[place] + 1, anchor + 1]
    spans, edge, covered = [range(options.start[step], options.stop[step]) for step in steps], 0, set()
    for step, span in zip(steps, spans, strict=True):
        ahead = span.start >= edge
        touching = covered.issuperset(range(edge, span.start) if ahead else range(span.stop, edge))
        features["orientation"] += orientations[step, (not ahead) + 2 * (not touching)]
        features["distortion"] -= abs(span.start - edge)
        edge, covered = span.stop, covered.union(span)
    features["pair order"] = sum(losses[i + 1, j + 1] for a, b in combinations(spans, 2) for i in a for j in b)
    return np.array([*(features[name] for name in DYNAMIC), *own[list(steps)].sum(axis=0)])


@pytest.mark.parametrize("line", range(4))
def test_an_unpruned_search_finds_the_true_best_translations(translator, toy_text, line):
    words = [*toy_text.test[0][line].rstrip(".").split()[line % 2 :][:2], *["unheard"] * (line % 2), "."][:3]
    decoder, batch = translator.decoder, batch_of(translator, words)
    options, best = batch.scored.options, {}
    for steps in derivations(options, set(range(len(batch.contexts[0])))):
        spelled = tuple(word for step in steps for word in options.words[slice(*options.word_offsets[step : step + 2])])
        best[spelled] = max(best.get(spelled, -math.inf), plain_features(decoder, batch, steps) @ translator.weights)
    found = decoder.decode(batch, translator.weights, Limits(2000, 20000, 1e9, 9), 5)
    np.testing.assert_allclose(found.features @ translator.weights, sorted(best.values())[:-6:-1], atol=1e-3)
    for features, steps in zip(found.features, map(found.steps.__getitem__, range(5)), strict=False):
        np.testing.assert_allclose(features, plain_features(decoder, batch, steps), atol=1e-3)


@pytest.mark.parametrize(("beam", "limit"), [(1, 0), (1, 3), (2, 62), (8, 5)])
def test_any_words_are_each_translated_once_within_the_distortion_limit(translator, beam, limit):
    random = np.random.default_rng(beam + limit)
    for size in 1, 7, 30, 62:
        batch = batch_of(translator, random.choice([*translator.vocabulary.words[3:], "x"], size).tolist())
        size, options = len(batch.contexts[0]), batch.scored.options
        found = translator.decoder.decode(
            batch, random.normal(size=len(translator.weights)), Limits(beam, 2 * beam, 3.0, limit)
        )
        left = set(range(size))
        for start, stop in zip(options.start[found.steps.ids], options.stop[found.steps.ids], strict=True):
            assert left.issuperset(range(start, stop))
            assert start == min(left) or stop - min(left) <= limit
            left.difference_update(range(start, stop))
        assert not left


def test_the_order_model_follows_its_gradient():
    random = np.random.default_rng(0)
    weights = [random.normal(0, 0.5, shape).astype(np.float32) for shape in ((12, 12), (16, 4), (3, 4))]
    rows, visits = random.integers(12, size=(5, 5), dtype=np.int32), np.array([0, 3, 1, 2, 4])
    places = np.array([-1, 1, 2, 0, -1.0])

    def likelihood():
        jumps, swaps = word_order._forward(*weights, rows)[1].astype(float)
        pairs = sum(
            np.logaddexp(0, swaps[i, j] * np.sign(places[j] - places[i])) for i, j in combinations((1, 2, 3), 2)
        )
        return jumps[visits[:-1], visits[1:]].sum() - word_order._PAIR_SHARE * pairs

    direction, before, moved = (
        random.normal(size=(12, 12)).astype(np.float32),
        likelihood(),
        [own.copy() for own in weights],
    )
    bounds = np.array([0, 5])
    word_order._learn(*moved, rows, bounds, places, visits, bounds, np.array([0]), np.array([1], np.float32))
    slope = ((moved[0] - weights[0]) * direction).sum()
    weights[0] += 1e-3 * direction
    assert (likelihood() - before) / 1e-3 == pytest.approx(slope, rel=0.05)


def test_bleu_counts_are_clipped_matches():
    random = np.random.default_rng(0)
    for _ in range(50):
        ours, theirs = (random.integers(3, size=random.integers(1, 12), dtype=np.int32) for _ in range(2))
        ngrams = [
            [Counter(zip(*(side[k:] for k in range(n)), strict=False)) for side in (ours, theirs)] for n in range(1, 5)
        ]
        expected = [*((a & b).total() for a, b in ngrams), *(a.total() for a, _ in ngrams), len(theirs)]
        found = bleu_counts(ours, np.array([0, len(ours)]), np.array([0]), theirs, np.array([0, len(theirs)]))
        assert found[0].tolist() == expected


def test_mira_moves_toward_the_feature_of_better_translations():
    features = np.tile(np.eye(2, dtype=np.float32), (20, 1))
    counts = np.tile(np.array([[1, 0, 0, 0, 5, 4, 3, 2, 5], [5, 4, 3, 2, 5, 4, 3, 2, 5]], np.float32), (20, 1))
    weights = np.array([1.0, 0.0])
    mira_epoch(features, counts, np.arange(0, 41, 2), np.arange(20), 0.1, weights, np.ones(9))
    assert weights[1] > weights[0]
