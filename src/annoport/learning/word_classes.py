"""Word classes learned without labels, by the exchange algorithm (Kneser and Ney 1993).

Words move between classes to raise the likelihood of a class bigram model. Each class also predicts its words'
spelling (Clark 2003), which is what places the many rare words.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints
from ..runtime.kernels import inner_kernel, kernel

_PASSES = 6
_TABULATED = 2**16
_SPELLING_PRIOR = 0.1


class _Neighbours(NamedTuple):
    offsets: Ints
    words: Ints
    counts: Ints


def induce_classes(words: Ints, offsets: Ints, spelling: Ints, classes: int, runtime: Runtime) -> Ints:
    """A class for each word type.

    `words` are type numbers in sentences that `offsets` bounds. `spelling` is [types, kinds]: small numbers for
    facts such as a type's ending, with no number shared between kinds.
    """
    types = len(spelling)
    # One more type, in a class of its own, stands for the edge of a sentence.
    stream = np.insert(words, offsets, types)
    bigrams = sparse.csr_array((np.ones(len(stream) - 1, np.int64), (stream[:-1], stream[1:])), (types + 1,) * 2)
    counts = np.bincount(stream, minlength=types + 1)
    order = np.argsort(-counts[:-1], kind="stable")
    assigned = np.full(types + 1, classes)
    assigned[order] = np.arange(types) % classes
    members = sparse.csr_array(
        (np.ones(types + 1, np.int64), (np.arange(types + 1), assigned)), (types + 1, classes + 1)
    )
    pairs = np.ascontiguousarray((members.T @ bigrams @ members).toarray())
    spelled = np.zeros((spelling.max(initial=0) + 1, classes + 1), np.int64)
    np.add.at(spelled, (spelling, assigned[:-1, None]), 1)
    after, before = (
        _Neighbours(*(array.astype(np.int64) for array in (side.indptr, side.indices, side.data)))
        for side in (bigrams, bigrams.T.tocsr())
    )
    table = np.arange(_TABULATED) * np.log(np.maximum(np.arange(_TABULATED), 1))
    for _ in range(_PASSES):
        runtime.check_cancelled()
        _exchange(order, assigned, counts, after, before, pairs, spelling.astype(np.int64), spelled, table)
    return assigned[:-1]


@inner_kernel
def _growth(count: int, added: int, table: Floats) -> float:
    """The change in `n log n` when `added` joins `count`."""
    if count + added < len(table):
        return table[count + added] - table[count]
    return (count + added) * math.log(count + added) - count * math.log(max(count, 1))


@inner_kernel
def _tally(word: int, neighbours: _Neighbours, assigned: Ints, by_class: Ints) -> int:
    """Count a word's neighbours by class; return how often it is its own neighbour."""
    repeats = 0
    for kind in range(len(by_class)):
        by_class[kind] = 0
    for entry in range(neighbours.offsets[word], neighbours.offsets[word + 1]):
        if neighbours.words[entry] == word:
            repeats = neighbours.counts[entry]
        else:
            by_class[assigned[neighbours.words[entry]]] += neighbours.counts[entry]
    return repeats


@kernel
def _exchange(
    order: Ints,
    assigned: Ints,
    counts: Ints,
    after: _Neighbours,
    before: _Neighbours,
    pairs: Ints,
    spelling: Ints,
    spelled: Ints,
    table: Floats,
) -> None:
    """Move each word in turn to its best class, keeping the class bigrams `pairs` and `spelled` up to date."""
    size = len(pairs)
    tokens, members = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for word in range(len(assigned)):
        tokens[assigned[word]] += counts[word]
        members[assigned[word]] += 1
    following, preceding, gains = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.float64)
    for word in order:
        repeats = _tally(word, after, assigned, following)
        _tally(word, before, assigned, preceding)
        for sign in (-1, 1):
            kind = assigned[word]
            for other in range(size):
                pairs[kind, other] += sign * following[other]
                pairs[other, kind] += sign * preceding[other]
            pairs[kind, kind] += sign * repeats
            tokens[kind] += sign * counts[word]
            members[kind] += sign
            for fact in spelling[word]:
                spelled[fact, kind] += sign
            if sign > 0:
                break
            for kind in range(size - 1):
                likelihood = 1.0
                for fact in spelling[word]:
                    likelihood *= (spelled[fact, kind] + _SPELLING_PRIOR) / (members[kind] + _SPELLING_PRIOR * 100)
                gains[kind] = math.log(likelihood * (members[kind] + 1)) - 2 * _growth(
                    tokens[kind], counts[word], table
                )
                gains[kind] += _growth(pairs[kind, kind], following[kind] + preceding[kind] + repeats, table)
            for other in range(size):
                if following[other] or preceding[other]:
                    for kind in range(size - 1):
                        if kind != other:
                            gains[kind] += _growth(pairs[kind, other], following[other], table)
                            gains[kind] += _growth(pairs[other, kind], preceding[other], table)
            for kind in range(size - 1):
                if gains[kind] > gains[assigned[word]]:
                    assigned[word] = kind
