"""Matching the segments of a text with those of its translation."""

from .segments import Pairing, pair, pair_segments

__all__ = ["Pairing", "pair", "pair_segments"]
