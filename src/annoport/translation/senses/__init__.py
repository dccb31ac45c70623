"""Choosing among translations by their context."""

from .adviser import SenseAdviser

__all__ = ["SenseAdviser"]
