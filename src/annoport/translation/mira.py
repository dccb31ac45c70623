"""Batch MIRA on n-best lists (Cherry and Foster 2012), and the BLEU counts that it needs."""

import math

import numpy as np

from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import kernel

_ORDER = 4
# A row of counts: matches for each order, n-grams for each order, and the reference's length.
_REFERENCE = 2 * _ORDER
_DECAY = 0.999


@kernel
def bleu_counts(words: Ints, offsets: Ints, sentences: Ints, references: Ints, reference_offsets: Ints) -> Floats:
    """A row for each translation, against the reference of its sentence."""
    counts = np.zeros((len(sentences), _REFERENCE + 1), np.float32)
    used_by = np.zeros((_ORDER, len(references)), np.int64)
    for row in range(len(sentences)):
        first, last = reference_offsets[sentences[row]], reference_offsets[sentences[row] + 1]
        counts[row, _REFERENCE] = last - first
        for start in range(offsets[row], offsets[row + 1]):
            longest, matched = min(_ORDER, offsets[row + 1] - start), 0
            for order in range(longest):
                counts[row, _ORDER + order] += 1
            for place in range(first, last):
                for order in range(min(longest, last - place)):
                    if words[start + order] != references[place + order]:
                        break
                    if used_by[order, place] != row + 1 and not matched >> order & 1:
                        used_by[order, place], matched = row + 1, matched | 1 << order
                        counts[row, order] += 1
    return counts


@kernel
def bleu(background: Floats, counts: Floats, row: int) -> float:
    """BLEU, from 0 to 1, of the background together with one row."""
    product = 1.0
    for order in range(_ORDER):
        product *= (background[order] + counts[row, order]) / (background[_ORDER + order] + counts[row, _ORDER + order])
    ratio = (background[_REFERENCE] + counts[row, _REFERENCE]) / (background[_ORDER] + counts[row, _ORDER])
    return math.sqrt(math.sqrt(product)) * (math.exp(1 - ratio) if ratio > 1 else 1.0)


@kernel
def mira_epoch(
    features: Floats, counts: Floats, offsets: Ints, sentences: Ints, most: float, weights: Floats, background: Floats
) -> Floats:
    """For each sentence, step from a good-looking bad translation toward a good one. Returns the mean weights."""
    mean = np.zeros(len(weights))
    for sentence in sentences:
        hope = fear = best = offsets[sentence]
        hope_total = fear_total = best_score = -np.inf
        hope_gain = fear_gain = 0.0
        for row in range(offsets[sentence], offsets[sentence + 1]):
            score = 0.0
            for feature in range(len(weights)):
                score += weights[feature] * features[row, feature]
            gain = bleu(background, counts, row) * (background[_REFERENCE] + counts[row, _REFERENCE])
            if score + gain > hope_total:
                hope, hope_total, hope_gain = row, score + gain, gain
            if score - gain > fear_total:
                fear, fear_total, fear_gain = row, score - gain, gain
            if score > best_score:
                best, best_score = row, score
        loss, norm = hope_gain - fear_gain, 0.0
        for feature in range(len(weights)):
            difference = features[hope, feature] - features[fear, feature]
            loss -= weights[feature] * difference
            norm += difference * difference
        step = min(most, loss / norm) if loss > 0 and norm > 0 else 0.0
        for feature in range(len(weights)):
            weights[feature] += step * (features[hope, feature] - features[fear, feature])
            mean[feature] += weights[feature] / len(sentences)
        for column in range(len(background)):
            background[column] = _DECAY * background[column] + counts[best, column]
    return mean
