"""Correcting a corpus sentence by sentence: all that the review page does, without the page."""

from .session import Review
from .sheet import Place

__all__ = ["Place", "Review"]
