"""Where sentences' vectors are kept, so that no text is encoded twice."""

import os
from pathlib import Path

from ..runtime import InputError
from ..runtime.disk_cache import DiskCache

FORMAT_VERSION = 1  # Of the vectors.
MOST_BYTES = 10 * 2**30
_VARIABLE = "ANNOPORT_CACHE"
_ADVICE = f"set {_VARIABLE} to another folder, or to nothing for no cache"


def vector_cache() -> DiskCache:
    """The cache in the folder `ANNOPORT_CACHE`, or the user's own. If that variable is empty, nothing is kept."""
    folder = os.environ.get(_VARIABLE, Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "annoport"))
    try:
        path = Path(folder, f"vectors-{FORMAT_VERSION}.sqlite").expanduser() if folder else None
    except RuntimeError:
        raise InputError(folder, f"is in a home folder that does not exist; {_ADVICE}") from None
    return DiskCache(path, "the encoder's vectors", _ADVICE, MOST_BYTES)
