"""Runs of word ids as 64-bit hashes, so that phrases can be sorted and looked up as numbers."""

import numpy as np

from ...learning.features import MULTIPLIER
from ...runtime.arrays import Ints


def scrambled(numbers: Ints) -> Ints:
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * MULTIPLIER
    return (mixed ^ (mixed >> np.uint64(29))) * MULTIPLIER


def run_hashes(ids: Ints, starts: Ints, lengths: Ints) -> Ints:
    hashes, going = np.zeros(len(starts), np.uint64), np.arange(len(starts))
    for step in range(lengths.max(initial=0)):
        going = going[lengths[going] > step]
        hashes[going] = scrambled(hashes[going] + ids[starts[going] + step].astype(np.uint64))
    return hashes
