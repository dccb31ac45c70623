"""The input of the two small networks: a row of weights for each word near a source position."""

import numpy as np

from ..runtime.arrays import Floats, Ints, owners
from .text import END, RESERVED, START, Sentences


def ranks_of(ids: Ints, vocabulary: int, least: int, most: int) -> Ints:
    """Numbers for the `most` commonest words seen `least` times, after the reserved ones. Others are `UNSEEN`."""
    counts = np.bincount(ids, minlength=vocabulary)
    counts[: len(RESERVED)] = len(ids) + least
    common = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts >= least), most)]
    ranks = np.zeros(vocabulary, np.int32)
    ranks[common] = np.arange(len(common))
    return ranks


def window_rows(ranked: Sentences, shifts: range, size: int) -> Ints:
    """[words, shifts]: the row of the word at each shift, in a matrix that has `size` rows for each shift."""
    sentence, places = owners(ranked.offsets), np.arange(len(ranked.ids))
    first, last = ranked.offsets[sentence], ranked.offsets[sentence + 1]
    rows = np.empty((len(places), len(shifts)), np.int32)
    for slot, shift in enumerate(shifts):
        word = ranked.ids.take(places + shift, mode="clip")
        rows[:, slot] = np.where(places + shift < first, START, np.where(places + shift < last, word, END))
    return rows + np.arange(len(shifts), dtype=np.int32) * size


def random_weights(random: np.random.Generator, scale: float, *shape: int) -> Floats:
    return (random.random(shape, np.float32) - np.float32(0.5)) * np.float32(2 * scale)
