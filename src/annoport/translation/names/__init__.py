"""Names, numbers and unknown words in translation."""

from .adviser import NameAdviser

__all__ = ["NameAdviser"]
