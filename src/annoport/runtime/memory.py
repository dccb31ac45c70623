"""Keeping a large job's memory near what it really uses."""

import ctypes
import sys

_LARGE = 2**25
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # The numbers of these settings in malloc.h.
_SPARE = 2**24


def return_freed_memory(size: int) -> None:
    """Hand freed memory back to the system, if the `size` bytes just freed or about to be taken make that worthwhile.

    glibc keeps the space of freed arrays, but can use it neither for very large ones nor for another thread's.
    """
    if size >= _LARGE and sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.mallopt(_TRIM_THRESHOLD, _SPARE)  # Or each thread would keep 64 MB, which trimming does not reach.
        library.mallopt(_MMAP_THRESHOLD, _LARGE)  # After the first setting it no longer rises by itself.
        library.malloc_trim(0)
