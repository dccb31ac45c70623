"""Four voters for each of many words, all in one set of arrays. A phrase counts as a word here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...formats.model_file import State, require, require_array, require_offsets
from ...learning.boosting import train_boosting
from ...learning.examples import BIAS, number_features
from ...learning.kernel_pca import feature_relevance, train_components
from ...learning.maximum_entropy import normalized, train_maximum_entropy
from ...learning.naive_bayes import label_counts, train_naive_bayes
from ...learning.sparse_weights import MOST_COLUMNS, SparseWeights
from ...runtime import Runtime, shard_ranges
from ...runtime.arrays import Floats, Ints, offsets_of, owners, ranks_in_groups
from .voting import VOTERS, Voters, ask_voters

MOST_SENSES = 1000
_MOST_CELLS = 30_000_000  # In one word's table of features by columns, while it is trained.
_SHARD_EXAMPLES = 3000
_IMPOSSIBLE = -1e4
_STRAY_VOTES = 0.3
_TELLING = 2.5  # A feature stays if one of its weights is this many times the smallest.


class Settings(NamedTuple):
    fewest: int = 1  # Occurrences that a feature needs.
    most_examples: int = 50_000  # Of a word.
    smallest: float = 0.002  # Weight worth keeping.
    smoothing: float = 3.0
    power: float = 0.5
    epochs: int = 10
    rate: float = 0.03
    rounds: int = 500
    shrinkage: float = 0.5
    landmarks: int = 400
    components: int = 60
    exemplars: int = 5000
    trust: tuple[float, ...] = (0.07, 0.07, 0.8, 0.08)  # In each voter, when they are pooled.


@dataclass(frozen=True, eq=False)
class Committee:
    weights: SparseWeights
    voters: Voters
    trust: Floats

    @classmethod
    def train(
        cls,
        features: Callable[[Ints], tuple[Ints, Floats]],
        words: Ints,
        senses: Ints,
        sense_counts: Ints,
        settings: Settings,
        runtime: Runtime,
    ) -> "Committee":
        """Learn from examples, each of a word and one of its senses. Every word needs an example.

        `features` gives the rows of keys and values of any examples.
        """
        shuffled = runtime.random("senses").permutation(len(words))
        order, counts = shuffled[np.argsort(words[shuffled], kind="stable")], np.bincount(words)
        order = order[ranks_in_groups(words[order]) < settings.most_examples]
        offsets = offsets_of(np.minimum(counts, settings.most_examples))

        def learn(shard: tuple[int, int]) -> tuple[SparseWeights, Voters]:
            bounds, random = offsets[shard[0] : shard[1] + 1], runtime.random(f"senses {shard[0]}")
            examples = order[bounds[0] : bounds[-1]]
            columns = (np.split(rows, bounds[1:-1] - bounds[0]) for rows in (*features(examples), senses[examples]))
            each = zip(*columns, sense_counts[shard[0] : shard[1]].tolist(), strict=True)
            return _joined([_learn_word(keys, values, own, size, settings, random) for keys, values, own, size in each])

        parts = runtime.map(learn, shard_ranges(offsets, _SHARD_EXAMPLES), "Learning senses")
        return cls(*_joined(list(parts)), np.array(settings.trust, np.float32))

    @classmethod
    def from_state(cls, state: State) -> "Committee":
        weights, voters = SparseWeights.from_state(state["weights"]), Voters(**state["voters"])
        words, flat = len(weights.problem_offsets) - 1, (voters.projections, voters.exemplars, voters.labels)
        require(require_array(voters.senses, np.int64, words, below=MOST_SENSES + 1).all(), "a word has no senses")
        require_array(voters.landmarks, np.int64, words, below=MOST_COLUMNS)
        require_array(voters.relevance, np.float32, len(weights.keys))
        all_offsets = require_array(voters.offsets, np.int64, words + 1, len(flat)).T
        for offsets, array, dtype in zip(all_offsets, flat, (np.float32, np.int8, np.uint16), strict=True):
            require_offsets(offsets, np.int64, words, len(require_array(array, dtype, None)))
        require((3 * voters.senses + voters.landmarks < MOST_COLUMNS).all(), "a word is too large")
        projected, placed, labelled = np.diff(voters.offsets, axis=0).T
        require((projected // (voters.landmarks + 1) * labelled == placed).all(), "the exemplars do not fit")
        require((voters.labels < voters.senses[owners(voters.offsets[:, 2])]).all(), "a sense is unknown")
        return cls(weights, voters, require_array(state["trust"], np.float32, len(VOTERS)))

    def state(self) -> State:
        return {"weights": self.weights.state(), "voters": self.voters._asdict(), "trust": self.trust}

    def opinions(self, words: Ints, keys: Ints, values: Floats) -> Floats:
        """Log-probabilities [queries, voters, senses]. Senses that a word lacks are as good as impossible."""
        senses = self.voters.senses[words]
        said = np.zeros((len(words), len(VOTERS), senses.max(initial=1)), np.float32)
        ask_voters(self.weights, self.voters, words.astype(np.int64), keys, values, said)
        half_log_odds, neighbours = said[:, VOTERS.index("boosting")], said[:, VOTERS.index("kernel PCA")]
        half_log_odds[:] = np.minimum(2 * half_log_odds, 0) - np.log1p(np.exp(-2 * np.abs(half_log_odds)))
        neighbours[:] = np.log(neighbours + _STRAY_VOTES / senses[:, None])
        return normalized(np.where(np.arange(said.shape[2]) < senses[:, None, None], said, np.float32(_IMPOSSIBLE)))

    def pooled(self, opinions: Floats) -> Floats:
        """One distribution [queries, senses], in logarithms: the voters' weighted product."""
        return normalized(np.einsum("qvs,v->qs", opinions, self.trust))

    def majority(self, opinions: Floats) -> Ints:
        """The sense that most voters put first. The pooled distribution breaks ties."""
        votes = (opinions.argmax(axis=2)[:, :, None] == np.arange(opinions.shape[2])).sum(axis=1)
        return (votes + np.exp(self.pooled(opinions)) / 2).argmax(axis=1)


def _learn_word(
    keys: Ints, values: Floats, senses: Ints, size: int, settings: Settings, random: np.random.Generator
) -> tuple[SparseWeights, Voters]:
    landmarks = min(settings.landmarks, len(senses))
    examples, kept = number_features(keys, values, senses, size, settings.fewest, _MOST_CELLS // (6 * size + landmarks))
    counts = label_counts(examples)
    boosted = train_boosting(examples, min(settings.rounds, len(senses)), settings.shrinkage, 1.0)
    fitted = train_maximum_entropy(examples, settings.epochs, settings.rate, random)
    # What neither discriminative voter has a use for would only fill the model file.
    telling = (np.abs(boosted) + np.abs(fitted)).max(axis=1) >= settings.smallest * _TELLING
    linear = np.hstack([boosted, train_naive_bayes(counts, settings.smoothing, settings.power), fitted])
    linear[BIAS + 1 :] *= np.abs(linear[BIAS + 1 :]) >= settings.smallest
    telling[BIAS] = True
    relevance = feature_relevance(counts) * telling
    found = train_components(examples, relevance, landmarks, settings.components, settings.exemplars)
    flat = found.projection.ravel(), found.exemplars.ravel(), senses[: len(found.exemplars)].astype(np.uint16)
    offsets = np.array([[0, 0, 0], [len(array) for array in flat]], np.int64)
    voters = Voters(np.array([size], np.int64), np.array([landmarks], np.int64), relevance[telling], *flat, offsets)
    return SparseWeights.of_matrix(kept[telling], np.hstack([linear[telling], found.landmarks[telling]])), voters


def _joined(parts: list[tuple[SparseWeights, Voters]]) -> tuple[SparseWeights, Voters]:
    weights, voters = zip(*parts, strict=True)
    *columns, offsets = zip(*voters, strict=True)
    sizes = np.concatenate([np.zeros((1, 3), np.int64), *(np.diff(part, axis=0) for part in offsets)])
    return SparseWeights.concatenate(weights), Voters._make([*map(np.concatenate, columns), sizes.cumsum(axis=0)])
