"""A log-linear classifier over hashed features, which learns from votes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..corpus.evidence import Votes
from ..formats.model_file import State, require, require_labels
from ..runtime import AnnoportError, Runtime, shard_ranges
from ..runtime.arrays import Bools, Floats, Ints
from . import chains
from .features import FeatureArrays, Items, hash_items
from .lanes import LANES
from .weights import Noise, Prior, Schedule, Table, fit, sequences_to_learn

_SHARD_ITEMS = 10_000
_UNCHAINED_RUN = 128
_LARGEST_CHAIN = 64  # A chain costs the square of its labels, so with more than these the items stand alone.


@dataclass(frozen=True, eq=False)
class Classifier:
    """With `chain`, the labels of neighbouring items depend on each other."""

    labels: Sequence[str]
    templates: Sequence[str]
    chain: bool
    weights: State

    @classmethod
    def train(
        cls,
        items: Items,
        votes: Votes,
        labels: Sequence[str],
        templates: Sequence[str],
        runtime: Runtime,
        *,
        stage: str,
        chain: bool = False,
        among: Bools | None = None,
        schedule: Schedule = Schedule(),  # noqa: B008 (it is immutable)
        noise: Noise = Noise(),  # noqa: B008
        prior: Prior = Prior(),  # noqa: B008
    ) -> "Classifier":
        """Learn from the items that have votes, or from those `among` them."""
        if not labels:
            raise AnnoportError(f"{stage}: no label has any evidence; check the annotation, and any list of labels")
        chain = chain and len(labels) <= _LARGEST_CHAIN
        among = np.ones(len(items), bool) if among is None else among
        chosen, offsets = _chosen(items, among if chain else among & votes.voted)
        shape = len(labels), len(labels) * chain
        table = Table.empty(len(chosen) * len(templates) * min(len(labels), 32) // 32, _margin(shape))
        if prior.least_count > 1:
            _freeze_rare(table, items.arrays(templates), chosen, len(labels), prior.least_count)

        def start_epoch(schedule: Schedule, random: np.random.Generator) -> Callable[[Ints, Ints], None]:
            features = items.arrays(templates, random)
            return lambda batch, salts: chains.learn(
                features, chosen, offsets, batch, salts, votes, table, shape, schedule, noise
            )

        sequences = sequences_to_learn(votes.take(chosen), offsets)
        fit(table, sequences, schedule, start_epoch, runtime, stage, prior.precision)
        return cls(list(labels), list(templates), chain, table.state())

    @classmethod
    def from_state(cls, state: State) -> "Classifier":
        classifier = cls(**state)
        labels = require_labels(classifier.labels)
        require(not classifier.chain or len(labels) <= _LARGEST_CHAIN, "a chain has too many labels")
        classifier._table  # noqa: B018 (building it checks it)
        return classifier

    def state(self) -> State:
        return {"labels": self.labels, "templates": self.templates, "chain": self.chain, "weights": self.weights}

    def __getstate__(self) -> State:
        return self.state()  # Without the unpacked weights.

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self.labels), len(self.labels) * bool(self.chain)

    @cached_property
    def _table(self) -> Table:
        return Table.from_state(self.weights, _margin(self._shape))

    def probabilities(
        self,
        items: Items,
        runtime: Runtime,
        votes: Votes | None = None,
        *,
        among: Bools | None = None,
        noise: Noise = Noise(),  # noqa: B008
    ) -> Floats:
        """A row of label probabilities for each item, or for each of those `among` them, given any votes."""
        size = len(items) if among is None else np.count_nonzero(among)
        probabilities = np.empty((size, len(self.labels)), np.float32)
        for rows, shard in self.shards(items, runtime, votes, among=among, noise=noise):
            probabilities[rows] = shard
        return probabilities

    def shards(
        self,
        items: Items,
        runtime: Runtime,
        votes: Votes | None = None,
        *,
        among: Bools | None = None,
        noise: Noise = Noise(),  # noqa: B008
    ) -> Iterator[tuple[slice, Floats]]:
        """The rows of `probabilities`, a few whole sequences at a time, for when all would take too much memory."""
        chosen, offsets = _chosen(items, np.ones(len(items), bool) if among is None else among)
        features, given, table = items.arrays(self.templates), votes or Votes.none(len(items)), self._table

        def predict(shard: tuple[int, int]) -> tuple[slice, Floats]:
            bounds = offsets[shard[0] : shard[1] + 1]
            if not self.chain:  # Any items may go together, and a sequence often has just one or two.
                bounds = np.append(np.arange(bounds[0], bounds[-1], _UNCHAINED_RUN), bounds[-1])
            rows = slice(bounds[0], bounds[-1])
            return rows, chains.predict(features, chosen, bounds, given, table, self._shape, noise)

        return runtime.map(predict, shard_ranges(offsets, _SHARD_ITEMS))


def _chosen(items: Items, among: Bools) -> tuple[Ints, Ints]:
    """The chosen items, and the offsets among them of the sequences that have any."""
    chosen = np.flatnonzero(among)
    offsets = np.searchsorted(chosen, items.offsets)
    return chosen, offsets[np.diff(offsets, prepend=-1) > 0]


def _freeze_rare(table: Table, features: FeatureArrays, items: Ints, labels: int, least_count: int) -> None:
    """Stop AdaGrad from moving the weights that belong to no frequent feature."""
    # Counted by more bits of the key than the table has, so that rare features seldom add up to a frequent one.
    finer = np.uint64(3)
    counts = np.zeros(len(table.values) << int(finer), np.int32)
    for start in range(0, len(items), _SHARD_ITEMS):
        keys = hash_items(features, items[start : start + _SHARD_ITEMS])
        np.add.at(counts, keys.ravel() >> (table.shift - finer), np.int32(1))
    starts, free = np.flatnonzero(counts >= least_count) >> int(finer), np.zeros(len(table.values), bool)
    for label in range(labels):
        free[starts + label] = True
    free[2 ** (64 - int(table.shift)) + labels :] = True  # The chain's weights.
    table.squares[~free] = 1e30


def _margin(shape: tuple[int, int]) -> int:
    """Room past the last key for its labels, rounded up to whole vectors, and for the chain's weights."""
    return shape[0] + LANES + shape[1] ** 2
