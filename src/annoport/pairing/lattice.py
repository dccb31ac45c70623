"""Kernels over a band of nodes. At node (i, j), `i` source segments and `j` target segments are behind us.

A bead is a step to a node that takes a few segments from each side (Gale and Church 1993).
"""

from typing import NamedTuple

import numpy as np

from ..runtime.arrays import Floats, Ints, offsets_of
from ..runtime.kernels import kernel

# The source and target segments of each step. The first PAIRED have both, and the last two skip a segment.
SHAPES = np.array([(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3), (1, 0), (0, 1)])
PAIRED, LONGEST = 6, 3
FREEDOM = 5  # Of the Student distributions of sizes.
IMPOSSIBLE = -1e30
_NEGLIGIBLE = 1e-7


class Band(NamedTuple):
    """Row `first + r` has the columns from `starts[r]` on, as the nodes `offsets[r]:offsets[r + 1]`."""

    first: int
    starts: Ints
    offsets: Ints

    @classmethod
    def between(cls, first: int, starts: Ints, stops: Ints) -> "Band":
        return cls(int(first), np.ascontiguousarray(starts, np.int64), offsets_of(stops - starts))


class Priors(NamedTuple):
    """Log weights. A gap is a missing passage: dear to begin and cheap to continue, on either side."""

    shapes: Floats
    gap_goes_on: float = -1.0
    gap_opens: float = -11.0


class Profile(NamedTuple):
    """One text. `[k, end]` is about the `k + 1` segments before `end`, taken together."""

    offsets: Ints  # int64: each segment's share of `entries`.
    entries: Ints  # int32: those of the lexicon whose term the segment has.
    size: Floats  # float32 [k, end]: the length, on a scale where translations differ by a constant spread.
    base: Floats  # float32 [k, end]: this side's share of the score if no entry is found opposite.
    grade: Ints  # uint8 [k, end]: the length, coarsely.
    gain: Floats  # float32 [entry, grade]: what it adds to find the entry opposite, in a passage of that grade.


@kernel
def bead_scores(source: Profile, target: Profile, spread: float, band: Band, scores: Floats) -> None:
    """Fill (nodes, PAIRED) with the log odds that the bead which ends at a node is a translation."""
    latest = np.empty(len(source.gain), np.int64)  # The last source segment that had each entry.
    counted = np.empty(len(source.gain), np.int64)
    for entry in range(len(latest)):
        latest[entry] = counted[entry] = -LONGEST - 1
    read = max(band.first - LONGEST, 0)
    for row in range(len(band.starts)):
        i = band.first + row
        while read < i:
            for item in range(source.offsets[read], source.offsets[read + 1]):
                latest[source.entries[item]] = read
            read += 1
        for node in range(band.offsets[row], band.offsets[row + 1]):
            j = band.starts[row] + node - band.offsets[row]
            for shape in range(PAIRED):
                a, b = SHAPES[shape, 0] - 1, SHAPES[shape, 1] - 1
                misfit = np.log(1 + ((source.size[a, i] - target.size[b, j]) / spread) ** 2 / FREEDOM)
                scores[node, shape] = source.base[a, i] + target.base[b, j] - (FREEDOM + 1) / 2 * misfit
            for back in range(min(LONGEST, j)):
                for item in range(target.offsets[j - back - 1], target.offsets[j - back]):
                    entry = target.entries[item]
                    age = i - 1 - latest[entry]
                    if age >= LONGEST or counted[entry] == node:
                        continue
                    counted[entry] = node
                    for shape in range(PAIRED):
                        a, b = SHAPES[shape, 0] - 1, SHAPES[shape, 1] - 1
                        if age <= a and back <= b:
                            gain = source.gain[entry, target.grade[b, j]] + target.gain[entry, source.grade[a, i]]
                            scores[node, shape] += gain


@kernel
def _before(band: Band, row: int, node: int, shape: int) -> int:
    """The node from which a step of this shape leads here, or -1."""
    earlier = row - SHAPES[shape, 0]
    if earlier < 0:
        return -1
    found = (
        band.offsets[earlier] + band.starts[row] + node - band.offsets[row] - SHAPES[shape, 1] - band.starts[earlier]
    )
    return int(found) if band.offsets[earlier] <= found < band.offsets[earlier + 1] else -1


@kernel
def _log_sum(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high if low < high - 16 else float(high + np.log(1 + np.exp(low - high)))


@kernel
def weigh_paths(band: Band, scores: Floats, priors: Priors, forward: Floats) -> None:
    """Fill (nodes, 2) with the log weight of all paths from the first node: those in any state, and in a gap."""
    for row in range(len(band.starts)):
        for node in range(band.offsets[row], band.offsets[row + 1]):
            total = gap = IMPOSSIBLE
            if node == 0:
                total = 0.0
            for shape in range(len(SHAPES)):
                before = _before(band, row, node, shape)
                if before < 0:
                    continue
                weight = forward[before, 0] + priors.shapes[shape]
                if shape < PAIRED:
                    weight += scores[node, shape]
                else:
                    gap = _log_sum(gap, forward[before, 0] + priors.gap_opens)
                    gap = _log_sum(gap, forward[before, 1] + priors.gap_goes_on)
                total = _log_sum(total, weight)
            forward[node, 0], forward[node, 1] = _log_sum(total, gap), gap


@kernel
def share_out(band: Band, scores: Floats, priors: Priors, forward: Floats, mass: Floats, chances: Floats) -> None:
    """Fill (nodes, PAIRED) with each bead's probability, by passing `mass` back from the last node. Both start as 0."""
    mass[-1, 0] = 1
    for row in range(len(band.starts) - 1, -1, -1):
        for node in range(band.offsets[row + 1] - 1, band.offsets[row] - 1, -1):
            if mass[node, 0] + mass[node, 1] < _NEGLIGIBLE:
                continue
            total, gap = forward[node, 0], forward[node, 1]
            in_gap = mass[node, 1] + mass[node, 0] * np.exp(gap - total)
            for shape in range(len(SHAPES)):
                before = _before(band, row, node, shape)
                if before < 0:
                    continue
                weight = forward[before, 0] + priors.shapes[shape] + (scores[node, shape] if shape < PAIRED else 0)
                chance = mass[node, 0] * np.exp(weight - total)
                mass[before, 0] += chance
                if shape < PAIRED:
                    chances[node, shape] = chance
                else:
                    mass[before, 0] += in_gap * np.exp(forward[before, 0] + priors.gap_opens - gap)
                    mass[before, 1] += in_gap * np.exp(forward[before, 1] + priors.gap_goes_on - gap)
