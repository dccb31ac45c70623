"""The counts that one pass over a text gathers, from which the next pass takes its probabilities."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from ..formats.model_file import State, require, require_array
from ..runtime.arrays import Floats, Ints
from .hmm import BANDS, jump_weights
from .table import Table
from .vocabulary import KINDS, LEVELS, ROLES

JUMP_SHAPE = (2, 2, ROLES, BANDS)
_KIND_SMOOTHING = 50


@dataclass(frozen=True, eq=False)
class Statistics:
    """Where a field is a pair or has two rows, the first is for the source, or for the source as the states."""

    keys: Ints
    counts: Floats
    totals: tuple[Floats, Floats]  # (units, 2): each unit's frequency, and the weight of its links.
    kind_links: Floats  # (KINDS, KINDS)
    jump_counts: Floats  # JUMP_SHAPE

    @cached_property
    def table(self) -> Table:
        magnitude = np.frexp(self.counts)[1].astype(np.int8)
        common_first = np.argsort(-magnitude, kind="stable")  # They get the slots that are tried first.
        return Table.of(self.keys[common_first], self.counts[common_first])

    @cached_property
    def sizes(self) -> list[float]:
        return [float(totals[:, 0].sum(dtype=np.float64)) / LEVELS for totals in self.totals]

    @cached_property
    def jumps(self) -> list[Floats]:
        return [jump_weights(counts) for counts in self.jump_counts]

    @cached_property
    def affinity(self) -> Floats:
        """How much more often two kinds are linked than chance would have it."""
        rows, columns = self.kind_links.sum(1, keepdims=True), self.kind_links.sum(0)
        total = rows.sum() + 1
        smoothing = _KIND_SMOOTHING * np.sqrt((rows + 1) * (columns + 1)) / total
        return ((self.kind_links + smoothing) / (rows * columns / total + smoothing)).astype(np.float32)

    @cached_property
    def loyalty(self) -> list[Floats]:
        """For each unit, the share of its occurrences that its commonest translation accounts for."""
        shares = []
        for units, totals in zip(_units(self.keys), self.totals, strict=True):
            best = np.zeros(len(totals), np.float32)
            np.maximum.at(best, units, self.counts)
            shares.append(np.maximum(best - 0.5, 0.25) / (totals[:, 0] + 1))
        return shares

    def prepare(self) -> "Statistics":
        """Derive everything now, rather than in several threads at once."""
        _ = self.table, self.sizes, self.jumps, self.affinity, self.loyalty
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """What is derived is several times the size of the counts, so a worker derives it again."""
        return _prepared, tuple(getattr(self, field.name) for field in fields(self))

    def state(self) -> State:
        return {
            "keys": self.keys,
            "counts": self.counts,
            "totals": list(self.totals),
            "kind_links": self.kind_links,
            "jump_counts": self.jump_counts,
        }

    @classmethod
    def restore(cls, state: State, unit_counts: tuple[int, int]) -> "Statistics":
        def checked(array: Floats, dtype: type, *shape: int) -> Floats:
            require((require_array(array, dtype, *shape) >= 0).all(), "a count is negative")
            return array

        keys = checked(state["keys"], np.uint64, len(state["counts"]))
        for units, count in zip(_units(keys), unit_counts, strict=True):
            require(((units > 0) & (units < count)).all(), "a link count is for an unknown word")
        source, target = (checked(state["totals"][side], np.float32, unit_counts[side], 2) for side in (0, 1))
        return cls(
            keys,
            checked(state["counts"], np.float32, len(keys)),
            (source, target),
            checked(state["kind_links"], np.float64, KINDS, KINDS),
            checked(state["jump_counts"], np.float64, *JUMP_SHAPE),
        ).prepare()


def _units(keys: Ints) -> tuple[Ints, Ints]:
    return (keys >> np.uint64(32)).view(np.int64), (keys & np.uint64(0xFFFFFFFF)).view(np.int64)


def _prepared(*values: Any) -> Statistics:
    return Statistics(*values).prepare()
