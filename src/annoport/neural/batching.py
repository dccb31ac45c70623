"""Batches that need little padding."""

from collections.abc import Iterator

import numpy as np

from ..runtime.arrays import Ints


def batches_by_length(lengths: Ints, size: int) -> Iterator[Ints]:
    """Indices into `lengths`, in batches of like length that hold about `size` items with their padding."""
    order, start = np.argsort(-lengths, kind="stable"), 0
    while start < len(order):
        count = max(size // int(lengths[order[start]]), 1)
        yield order[start : start + count]
        start += count
