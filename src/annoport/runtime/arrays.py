"""Array aliases, and arithmetic on offsets: group `g` owns the items `offsets[g]:offsets[g + 1]`."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

# The names document intent. Exact dtypes are fixed where arrays are made, since each new one recompiles a kernel.
Ints: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]


def offsets_of(lengths: ArrayLike) -> Ints:
    """The int64 offsets of consecutive groups with these lengths."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners(offsets: Ints) -> Ints:
    """The group of each item."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def take_groups(offsets: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """The items of the chosen groups, in that order, and the groups' offsets among those items."""
    starts = offsets[groups]
    lengths = offsets[groups + 1] - starts
    taken = offsets_of(lengths)
    return np.arange(taken[-1]) + np.repeat(starts - taken[:-1], lengths), taken


def group_sums(values: Floats, offsets: Ints) -> Floats:
    """The sum of each group's values; zero for an empty group."""
    return np.bincount(owners(offsets), values, minlength=len(offsets) - 1)


def ranks_in_groups(groups: Ints) -> Ints:
    """Each item's position within its group. `groups` must be sorted."""
    return np.arange(len(groups)) - offsets_of(np.bincount(groups))[groups]


def places_in(ordered: Ints, wanted: Ints) -> Ints:
    """The index of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(wanted.shape, -1)
    places = np.searchsorted(ordered, wanted) % len(ordered)
    return np.where(ordered[places] == wanted, places, -1)
