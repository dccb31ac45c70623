"""A table of hashed weights: how it is trained, and how it is stored."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..corpus.evidence import Votes
from ..formats.model_file import State, require, require_array
from ..runtime import Runtime
from ..runtime.arrays import Floats, Ints, group_sums

_SMALLEST_BITS, _LARGEST_BITS = 12, 23
_SEQUENCES_PER_BATCH, _FEWEST_BATCHES = 400, 6
_SNAPSHOTS = 24
_LEVELS = 127
_MOST_REPEATS = 8
_UNSCALED = np.float32(1)


class Noise(NamedTuple):
    """How a soft vote of weight `v` changes an option's log-odds: by `strength * log(1 + v / floor)`."""

    floor: float = 0.02
    strength: float = 1.0


class Schedule(NamedTuple):
    epochs: int = 5
    rate: float = 0.1
    dropout: float = 0.2  # The share of templates that each sequence leaves out.
    fresh: bool = True  # Whether this is the first epoch, in which nothing has been memorized.


class Prior(NamedTuple):
    """What weights are like before any evidence. With the defaults only dropout and averaging hold them back."""

    precision: float = 0.0  # Of a Gaussian with mean 0: the inverse of its variance.
    least_count: int = 0  # Features that occur less often get no weight.


class Table(NamedTuple):
    """A key's weights are `step` times those from `values[key >> shift]` on: float32 in training, or else int8.

    `squares` is AdaGrad's sum of squared gradients.
    """

    values: Floats
    squares: Floats
    shift: np.uint64
    step: np.float32 = _UNSCALED

    @classmethod
    def empty(cls, expected_weights: int, margin: int) -> "Table":
        bits = min(max(expected_weights.bit_length(), _SMALLEST_BITS), _LARGEST_BITS)
        size = 2**bits + margin
        return cls(np.zeros(size, np.float32), np.full(size, 0.1, np.float32), np.uint64(64 - bits))

    @classmethod
    def from_state(cls, state: State, margin: int) -> "Table":
        bits = int(state["bits"])
        require(_SMALLEST_BITS <= bits <= 26, "a table has a wrong size")
        require(0 <= state["step"] < 10, "weights are out of range")
        # Huffman coding packs at most eightfold, so this ties the table's memory to the size of the file.
        require(2**bits <= 64 * len(require_array(state["used"], np.uint8, None)), "a table is cut short")
        values = np.zeros(2**bits + margin, np.int8)
        used, levels = (zlib.decompressobj().decompress(state[name], len(values)) for name in ("used", "levels"))
        places = np.flatnonzero(np.unpackbits(np.frombuffer(used, np.uint8), count=len(values)).view(bool))
        require(len(places) == len(levels), "a table's weights do not fit their places")
        values[places] = np.frombuffer(levels, np.int8)
        return cls(values, np.zeros(0, np.float32), np.uint64(64 - bits), np.float32(state["step"]))

    def unscaled(self) -> "Table":
        """The same weights as they are in training."""
        return self._replace(values=self.values * self.step, step=_UNSCALED)

    def state(self) -> State:
        """Weights as bytes, without the many that round to zero."""
        step = np.float32(max(float(self.values.max()), -float(self.values.min()), 1e-6) / _LEVELS)
        levels = np.rint(self.values / step, out=np.empty(len(self.values), np.int8), casting="unsafe")
        used = levels != 0
        return {
            "bits": 64 - int(self.shift),
            "step": step,
            "used": _packed(np.packbits(used)),
            "levels": _packed(levels[used]),
        }


def _packed(array: Ints) -> Ints:
    # The bytes do not repeat, so Huffman coding alone does as well as any setting, and is the fastest.
    packer = zlib.compressobj(strategy=zlib.Z_HUFFMAN_ONLY)
    return np.frombuffer(packer.compress(array.tobytes()) + packer.flush(), np.uint8)


def sequences_to_learn(votes: Votes, offsets: Ints) -> Ints:
    """The sequences that have votes. A few that are mostly certain, among many that are not, come several times."""
    voted, certain = (group_sums(marks, offsets) for marks in (votes.voted, votes.binding))
    gold = certain * 2 > np.diff(offsets)
    repeats = np.clip(np.count_nonzero(voted[~gold]) // (2 * gold.sum() + 1), 1, _MOST_REPEATS)
    return np.repeat(np.arange(len(voted)), np.where(gold, repeats, voted > 0))


def fit(
    table: Table,
    sequences: Ints,
    schedule: Schedule,
    start_epoch: Callable[[Schedule, np.random.Generator], Callable[[Ints, Floats], None]],
    runtime: Runtime,
    stage: str,
    precision: float = 0.0,
) -> None:
    """Run AdaGrad over the sequences in shuffled order, and leave the mean of the later weights in the table.

    `start_epoch` gives the function that learns from a batch, given a random number for each of its sequences.
    Each batch is followed by a proximal step on its share of a Gaussian prior of that `precision`.
    """
    random, total = runtime.random(stage), np.zeros_like(table.values)
    batches = max(len(sequences) // _SEQUENCES_PER_BATCH, _FEWEST_BATCHES)
    steps = schedule.epochs * batches
    snapshots = set(np.linspace(steps // 3, steps - 1, _SNAPSHOTS).astype(int).tolist())
    with runtime.stage(stage, steps) as advance:
        for epoch in range(schedule.epochs):
            learn = start_epoch(schedule._replace(fresh=epoch == 0), random)
            for step, batch in enumerate(np.array_split(random.permutation(sequences), batches), epoch * batches):
                learn(batch, random.integers(2**63, size=len(batch), dtype=np.uint64))
                if precision:
                    table.values[:] /= 1 + np.float32(precision * schedule.rate / batches) / np.sqrt(table.squares)
                if step in snapshots:
                    total += table.values
                advance(1)
    np.multiply(total, np.float32((1 - schedule.dropout) / len(snapshots)), out=table.values)
