"""Holding BLAS to one thread while we work. Its sums differ with its threads, and we shard work ourselves."""

import sys
import threading
import weakref
from contextlib import ExitStack

from threadpoolctl import threadpool_limits

_lock = threading.RLock()  # The garbage collector may release one holder while another is being added.
_holders: set[int] = set()
_limits = ExitStack()
_limited: set[str] = set()


def hold_one_thread(holder: object) -> None:
    """When the last holder is gone, the caller's own NumPy gets its threads back."""
    with _lock:
        if id(holder) not in _holders:
            _holders.add(id(holder))
            weakref.finalize(holder, _release, id(holder))
        # SciPy brings a BLAS of its own, often after the work has begun.
        if loaded := {name for name in ("numpy", "scipy.linalg") if name in sys.modules} - _limited:
            _limits.enter_context(threadpool_limits(1, "blas"))
            _limited.update(loaded)


def _release(holder: int) -> None:
    with _lock:
        _holders.discard(holder)
        if not _holders:
            _limited.clear()
            _limits.close()
