"""Aligning again with the source's trees, which the first aligner knows nothing of."""

from .estimation import realigned

__all__ = ["realigned"]
