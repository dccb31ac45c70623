"""A module for each file format, and the choice among them."""

from .choice import FORMATS, format_of, has_words, needs_whole_file, render, write
from .several import read

__all__ = ["FORMATS", "format_of", "has_words", "needs_whole_file", "read", "render", "write"]
