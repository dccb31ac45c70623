"""Which target words a whole source sentence calls for (a discriminative word lexicon; Mauser, Hasan and Ney 2009).

The voters of one word cannot learn from another's examples, nor speak for target words that translate nothing, such
as a dropped subject. This one network serves all words: from a sentence's n-grams, through one hidden layer, to the
probability that each common target word, or pair of words, is in its translation.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ...formats.model_file import State, require, require_array
from ...runtime import Runtime
from ...runtime.arrays import Floats, Ints, owners, places_in
from ..advice import Options
from ..text import START, AlignedText, Sentences
from .hashing import scrambled

_WIDTH = 192
_FEWEST, _MOST_INPUTS = 3, 30_000
_FEWEST_OUTPUT = 5
_MOST_WORDS, _MOST_PAIRS = 1000, 500
_EPOCHS, _BATCH, _DROPOUT = 4, 128, 0.15
_RATE, _OUTPUT_RATE = 0.025, 0.08
# The log-probability of a word too rare to be an output. Scores count from it, or they would favour short translations.
_RARE = -1.5


@dataclass(frozen=True, eq=False, repr=False)
class Expectations:
    inputs: Ints  # The sorted hashes of source n-grams.
    outputs: Ints  # Those of target words and pairs.
    hidden: Floats  # float16 [inputs, width]
    output: Floats  # [width + 1, outputs], with the biases last.

    @classmethod
    def train(cls, text: AlignedText, runtime: Runtime) -> "Expectations":
        given, wanted = _ngrams(text.source), _ngrams(text.target)
        inputs = _commonest(given, _FEWEST, _MOST_INPUTS)
        outputs = np.union1d(
            *(_commonest(wanted[n], _FEWEST_OUTPUT, most) for n, most in enumerate((_MOST_WORDS, _MOST_PAIRS)))
        )
        rows, truth = _present(given, text.source.offsets, inputs), _present(wanted, text.target.offsets, outputs)
        random, share = runtime.random("expectations"), (truth.sum(axis=0) + 0.5) / (len(text) + 1)
        hidden = random.standard_normal((len(inputs), _WIDTH), np.float32) * np.float32(0.01)
        output = random.standard_normal((_WIDTH + 1, len(outputs)), np.float32) * np.float32(0.05)
        output[-1] = np.log(share / (1 - share))
        hidden_squares, output_squares = np.full(len(inputs), 1e-4, np.float32), np.full_like(output, 1e-4)
        order = np.concatenate([random.permutation(len(text)) for _ in range(_EPOCHS)])
        with runtime.stage("Learning what sentences call for", len(order)) as advance:
            for done in range(0, len(order), _BATCH):
                own = order[done : done + _BATCH]
                batch = rows[own]
                used, columns = np.unique(batch.indices, return_inverse=True)
                kept = (random.random(batch.nnz, np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
                batch = sparse.csr_array((batch.data * kept, columns, batch.indptr), (len(own), len(used)))
                layer = _activated(batch @ hidden[used])
                errors = 0.5 + 0.5 * np.tanh(0.5 * (layer @ output)) - truth[own].toarray()
                back = batch.T @ (errors @ output[:-1].T * (layer[:, :-1] > 0))
                slope = layer.T @ errors
                output_squares += slope**2
                output -= _OUTPUT_RATE * slope / np.sqrt(output_squares)
                hidden_squares[used] += np.einsum("iw,iw->i", back, back) / _WIDTH
                back *= (_RATE / np.sqrt(hidden_squares[used]))[:, None]
                hidden[used] -= back
                advance(len(own))
        return cls(inputs, outputs, hidden.astype(np.float16), output)

    @classmethod
    def restore(cls, state: State) -> "Expectations":
        model = cls(**state)
        for hashes in model.inputs, model.outputs:
            require(len(require_array(hashes, np.uint64, None)), "a list of n-grams is empty")
        require_array(model.hidden, np.float16, len(model.inputs), None)
        require_array(model.output, np.float32, model.hidden.shape[1] + 1, len(model.outputs))
        return model

    def state(self) -> State:
        return dict(vars(self))

    def scores(self, source: Sentences, options: Options) -> Floats:
        """[options, 2]: the summed log-probabilities of each option's words, and of its pairs of words."""
        rows = _present(_ngrams(source), source.offsets, self.inputs)
        used = np.unique(rows.indices)
        odds = _activated(rows[:, used] @ self.hidden[used].astype(np.float32)) @ self.output
        chances = np.column_stack([-np.logaddexp(0, -odds) - _RARE, np.zeros(len(odds))])
        option = owners(options.word_offsets)
        words, pairs = (
            chances[options.sentence[option], places_in(self.outputs, hashes)]
            for hashes in _ngrams(Sentences(options.words, options.word_offsets))
        )
        pairs[options.word_offsets[:-1]] = 0
        return np.column_stack([np.bincount(option, own, len(options)) for own in (words, pairs)])


def _ngrams(sentences: Sentences) -> Ints:
    """[2, words]: the hash of each word, and of the pair that it ends."""
    words = scrambled(sentences.ids)
    earlier = np.roll(words, 1)
    earlier[sentences.offsets[:-1][sentences.lengths > 0]] = scrambled(np.array([START]))
    return np.stack([words, scrambled(earlier + sentences.ids.astype(np.uint64))])


def _commonest(hashes: Ints, fewest: int, most: int) -> Ints:
    distinct, counts = np.unique(hashes, return_counts=True)
    return np.sort(distinct[np.argsort(-counts, kind="stable")[: np.clip(np.count_nonzero(counts >= fewest), 1, most)]])


def _present(hashes: Ints, offsets: Ints, listed: Ints) -> sparse.csr_array:
    """[sentences, listed]: 1 where a sentence has the n-gram."""
    places = places_in(listed, hashes)
    cells = np.broadcast_to(owners(offsets), places.shape)[places >= 0], places[places >= 0]
    return sparse.csr_array((np.ones(len(cells[0]), bool), cells), (len(offsets) - 1, len(listed))).astype(np.float32)


def _activated(sums: Floats) -> Floats:
    return np.column_stack([np.maximum(sums, 0), np.ones(len(sums), np.float32)])
