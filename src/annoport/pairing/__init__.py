"""Matching the segments of a text with those of its translation.

`sentences` and `drift` load Numba and SciPy, so they are imported only where they are used.
"""

from .merging import Pairing, merged_target, parallel_text
from .segments import pair, pair_all, pair_segments, unequal_counts

__all__ = ["Pairing", "merged_target", "pair", "pair_all", "pair_segments", "parallel_text", "unequal_counts"]
