"""A module for each file format, and the choice among them."""

from .choice import FORMATS, format_of, read, render, write

__all__ = ["FORMATS", "format_of", "read", "render", "write"]
