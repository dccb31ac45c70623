"""The one way in which a function becomes machine code."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from .kernel_cache import guard_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Reordering lets sums vectorize. Infinities and NaNs keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
_OPTIONS = {"fastmath": _FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile on first call, release the GIL, and cache on disk.

    Numba caches beside the source or, where that is read-only, in the user's cache folder. It notices edits to a
    kernel's own file only: after changing a kernel that another file calls, run `make clean`.
    """
    try:
        return cast(Function, guard_cache(numba.njit(function, cache=True, nogil=True, **_OPTIONS)))
    except RuntimeError:  # No folder at all is writable.
        return cast(Function, numba.njit(function, nogil=True, **_OPTIONS))


def inner_kernel(function: Function) -> Function:
    """A kernel that only kernels call. It compiles sooner, and not again for each constant that it is passed."""
    return cast(Function, register_jitable(**_OPTIONS)(function))
