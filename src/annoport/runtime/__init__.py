"""Errors, sharded execution, progress and safe file access."""

from .errors import AnnoportError, InputError
from .executor import Cluster, Runtime, shard_ranges
from .files import PathLike, atomic_path, refuse_to_overwrite, write_text
from .lines import read_lines
from .problems import Problems
from .progress import Progress

__all__ = [
    "AnnoportError",
    "Cluster",
    "InputError",
    "PathLike",
    "Problems",
    "Progress",
    "Runtime",
    "atomic_path",
    "read_lines",
    "refuse_to_overwrite",
    "shard_ranges",
    "write_text",
]
