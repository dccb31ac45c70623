"""A compact table for the weights of many small problems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..formats.model_file import State, require_array, require_offsets
from ..runtime.arrays import Floats, Ints, offsets_of
from ..runtime.kernels import kernel

MOST_COLUMNS = 2**16
_STEP = 1 / 1024


class SparseWeights(NamedTuple):
    """The weights of many small problems. Each has sorted keys, and each key a few (column, weight) entries."""

    problem_offsets: Ints  # int64, in keys.
    keys: Ints  # uint32
    key_offsets: Ints  # uint32, in entries.
    columns: Ints  # uint16
    levels: Ints  # int16, weights in steps.

    @classmethod
    def of_matrix(cls, keys: Ints, weights: Floats, smallest: float = _STEP) -> "SparseWeights":
        """One problem, from its [keys, columns] weights."""
        rows, columns = np.nonzero(np.abs(weights) > smallest)
        levels = np.clip(np.rint(weights[rows, columns] / _STEP), -32767, 32767).astype(np.int16)
        key_offsets = np.searchsorted(rows, np.arange(len(keys) + 1)).astype(np.uint32)
        return cls(np.array([0, len(keys)], np.int64), keys, key_offsets, columns.astype(np.uint16), levels)

    @classmethod
    def concatenate(cls, parts: Sequence["SparseWeights"]) -> "SparseWeights":
        parts = [cls.of_matrix(np.zeros(0, np.uint32), np.zeros((0, 0))), *parts]
        return cls(
            offsets_of(np.concatenate([np.diff(part.problem_offsets) for part in parts])[1:]),
            np.concatenate([part.keys for part in parts]),
            offsets_of(np.concatenate([np.diff(part.key_offsets) for part in parts])).astype(np.uint32),
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.levels for part in parts]),
        )

    @classmethod
    def from_state(cls, state: State) -> "SparseWeights":
        table = cls(**state)
        keys, entries = (
            len(require_array(table.keys, np.uint32, None)),
            len(require_array(table.levels, np.int16, None)),
        )
        require_array(table.columns, np.uint16, entries)
        require_offsets(table.problem_offsets, np.int64, None, keys)
        require_offsets(table.key_offsets, np.uint32, keys, entries)
        return table

    def state(self) -> State:
        return self._asdict()

    def scores(self, keys: Ints, columns: int, problems: Ints | None = None) -> Floats:
        """[rows, columns] for rows of keys whose value is 1, each in its problem or else in the first."""
        sums = np.empty((len(keys), min(columns, MOST_COLUMNS)), np.float32)
        problems = np.zeros(len(keys), np.int64) if problems is None else problems.astype(np.int64)
        _sum_weights(self, problems, np.ascontiguousarray(keys, np.uint32), sums)
        return sums


@kernel
def find_key(keys: Ints, start: int, stop: int, key: int) -> int:
    """The place of `key` in the sorted `keys[start:stop]`, or -1."""
    size = stop - start
    while size > 1:
        half = size >> 1
        start += half * (keys[start + half] <= key)
        size -= half
    return start if size and keys[start] == key else -1


@kernel
def add_weights(table: SparseWeights, feature: int, value: float, unscaled: int, scores: Floats) -> None:
    """Add a feature's weights to `scores[MOST_COLUMNS]`: times its value, except in the first `unscaled` columns."""
    for entry in range(table.key_offsets[feature], table.key_offsets[feature + 1]):
        column = table.columns[entry]
        scores[column] += table.levels[entry] * _STEP * (1.0 if column < unscaled else value)


@kernel
def _sum_weights(table: SparseWeights, problems: Ints, keys: Ints, sums: Floats) -> None:
    """Fill `sums[query, column]` with the summed weights of `keys[query]` (uint32) in its problem."""
    scores = np.empty(MOST_COLUMNS, np.float32)
    for query in range(len(problems)):
        start, stop = table.problem_offsets[problems[query]], table.problem_offsets[problems[query] + 1]
        for column in range(sums.shape[1]):
            scores[column] = 0
        for slot in range(keys.shape[1]):
            feature = find_key(table.keys, start, stop, keys[query, slot])
            if feature >= 0:
                add_weights(table, feature, 1.0, 0, scores)
        for column in range(sums.shape[1]):
            sums[query, column] = scores[column]
