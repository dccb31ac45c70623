"""Grew's request language, over a corpus and its linked sources."""

from .concordance import Found, Line
from .errors import RequestError, TimeLimitError
from .exports import EXPORT_FORMATS, render_groups, render_matches
from .grouping import Groups
from .matches import TIME_LIMIT, Index, Matches
from .parsing import parse_request

__all__ = [
    "EXPORT_FORMATS",
    "TIME_LIMIT",
    "Found",
    "Groups",
    "Index",
    "Line",
    "Matches",
    "RequestError",
    "TimeLimitError",
    "parse_request",
    "render_groups",
    "render_matches",
]
