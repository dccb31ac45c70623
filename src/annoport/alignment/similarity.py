"""An encoder's similarities between words, as a prior on links and as features of the link classifier."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints, offsets_of, owners, take_groups

_LAYERS = 2
SIMILARITY_FEATURES = 8 * _LAYERS + 2
_LARGEST_SCORE = 12
_SHARPNESS = 3.0
_FLOOR = 0.005  # The prior odds of a link that the encoder rules out.


class Similarities(NamedTuple):
    """By cell, for the first pieces of a bitext. Extra texts and word lists come after those, and have none."""

    offsets: Ints
    scores: Floats  # [cells, layers]
    log_prior: Floats  # [cells, 2]: for each target word's choice, and for each source word's.
    trust: float

    @classmethod
    def of(cls, pieces: Iterable[Floats], trust: float) -> "Similarities":
        """From each piece's scores [layers, source words, target words]."""
        cells = [np.zeros((0, _LAYERS + 2), np.float16)]
        for scores in pieces:
            scores = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)
            weights = np.exp(_SHARPNESS * scores.mean(0))
            shared = np.sqrt(weights / weights.sum(0) * (weights / weights.sum(1, keepdims=True)))
            odds = [_FLOOR + (1 - _FLOOR) * shared * size for size in weights.shape]
            columns = np.concatenate([scores, trust * np.log(odds)])
            cells.append(columns.reshape(len(columns), -1).T.astype(np.float16))
        values = np.concatenate(cells)
        return cls(offsets_of([len(piece) for piece in cells[1:]]), values[:, :_LAYERS], values[:, _LAYERS:], trust)

    def take(self, pieces: Ints, offsets: Ints) -> "Similarities":
        """Those of some pieces in rising order, whose cells are to have these offsets."""
        cells = take_groups(self.offsets, pieces[pieces < len(self.offsets) - 1])[0]
        scores, log_prior = np.zeros((offsets[-1], _LAYERS), np.float32), np.zeros((offsets[-1], 2), np.float32)
        scores[: len(cells)], log_prior[: len(cells)] = self.scores[cells], self.log_prior[cells]
        return Similarities(offsets, scores, log_prior, self.trust)

    def features(self, rows: Ints, columns: Ints, agreed: Floats, chosen: Ints) -> Floats:
        """[chosen cells, SIMILARITY_FEATURES]: each one's scores beside those of its two words' other cells.

        `rows` and `columns` are the pieces' offsets in words, and `agreed` is each cell's weight under the HMMs.
        """
        piece = owners(self.offsets)
        row, column = np.divmod(np.arange(len(piece)) - self.offsets[piece], np.diff(columns)[piece])
        features = []
        for scores in self.scores.T:
            weights, shares = np.exp(_SHARPNESS * scores), []
            for word in row + rows[piece], column + columns[piece]:
                best = np.full(word.max() + 1, -_LARGEST_SCORE, np.float32)
                np.maximum.at(best, word, scores)
                shares.append(weights / np.bincount(word, weights)[word])
                lag = best[word[chosen]] - scores[chosen]
                features += [shares[-1][chosen], best[word[chosen]] / 4, lag / (1 + lag)]
            features += [scores[chosen] / 4, np.minimum(*shares)[chosen] ** 0.25]
        # How well the encoder agrees with the HMMs on the whole pair.
        accord = np.bincount(piece, agreed * np.maximum(*shares)) / (np.bincount(piece, agreed) + 1)
        return np.column_stack([*features, accord[piece[chosen]], np.full(len(chosen), self.trust)]).astype(np.float32)
