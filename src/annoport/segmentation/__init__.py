"""Splitting raw text into words and sentences."""

from .rules import Rules, SplitToken
from .splitting import split_on_spaces, split_text

__all__ = ["Rules", "SplitToken", "split_on_spaces", "split_text"]
