"""A disk that takes only so much of each file."""

from contextlib import contextmanager

import pytest


@contextmanager
def full_disk(room):
    """It holds for this process, and for those that it starts."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
