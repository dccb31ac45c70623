"""How telling each word is, and a vector for what it is about, by latent semantic analysis of the training passages."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from ...formats.model_file import State, require, require_array
from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints, owners, places_in

_DIMENSIONS = 64
_FULL_SALIENCE = 5.0  # The inverse document frequency from which a word counts in full.


@dataclass(frozen=True, eq=False)
class Topics:
    words: Ints  # The sorted hashes of the words that are in several passages.
    salience: Floats  # With one more row, for all other words.
    vectors: Ints  # int8, likewise.

    @classmethod
    def train(cls, words: Ints, offsets: Ints, runtime: Runtime) -> "Topics":
        distinct, types = np.unique(words, return_inverse=True)
        present = sparse.csc_array((np.ones(len(types), bool), (owners(offsets), types)))
        passages = np.diff(present.indptr)
        shared = np.flatnonzero(passages > 1)
        rarity = np.log(len(offsets) / passages[shared])
        vectors = np.zeros((len(shared) + 1, _DIMENSIONS), np.int8)
        if min(len(shared), len(offsets)) > 4 * _DIMENSIONS:
            weighted = present[:, shared] @ sparse.diags_array(rarity)
            weighted = sparse.diags_array((weighted.power(2).sum(axis=1) + 1e-9) ** -0.5) @ weighted
            start = runtime.random("topics").random(min(weighted.shape))
            _, strengths, axes = svds(weighted, _DIMENSIONS, v0=start, tol=1e-2)
            places = axes.T * strengths
            vectors[:-1] = np.rint(127 * places / (np.linalg.norm(places, axis=1, keepdims=True) + 1e-9))
        salience = np.append(np.minimum(rarity / min(_FULL_SALIENCE, np.log(len(offsets))), 1), 1)
        return cls(distinct[shared], salience.astype(np.float32), vectors)

    @classmethod
    def from_state(cls, state: State) -> "Topics":
        topics = cls(**state)
        rows = len(require_array(topics.words, np.uint32, None)) + 1
        require((topics.words[1:] > topics.words[:-1]).all(), "the topics' words are out of order")
        require_array(topics.salience, np.float32, rows)
        require_array(topics.vectors, np.int8, rows, _DIMENSIONS)
        return topics

    def state(self) -> State:
        return dict(vars(self))

    def rows(self, words: Ints) -> Ints:
        """An unknown word gets -1, and so the last row."""
        return places_in(self.words, words)
