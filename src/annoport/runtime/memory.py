"""Keeping a long job's memory near what it really uses."""

import ctypes
import sys

_LARGE = 2**25


def make_room(size: int) -> None:
    """Before a large allocation of `size` bytes, hand freed memory back to the system.

    glibc keeps the space of freed arrays for later ones, but maps new memory for any this large.
    """
    if size >= _LARGE and sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
