"""Numba's cache, made safe against a full disk, a kill and damage. What cannot be trusted is compiled again."""

import pickle
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from numba.core.caching import IndexDataCacheFile

from .errors import InputError
from .files import atomic_path


def guard_cache(dispatcher: Any) -> Any:
    """Numba has no public hook for how its cache is stored."""
    if hasattr(dispatcher, "_cache"):  # With NUMBA_DISABLE_JIT it is a plain function.
        dispatcher._cache._cache_file.__class__ = _CheckedFiles
    return dispatcher


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """The index is written before the code, so after a failure it can point at the code of an earlier version."""

    def save(self, key: Any, data: Any) -> None:
        code = self._dump(data)
        with suppress(InputError):
            super().save(key, (self._seal(key, code), code))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # A damaged pickle can raise anything.
            seal, code = super().load(key)
            if seal == self._seal(key, code):
                return pickle.loads(code)
        return None

    def _seal(self, key: Any, code: bytes) -> int:
        return zlib.crc32(code, zlib.crc32(repr((self._version, self._source_stamp, key)).encode()))

    def _load_index(self) -> Any:
        with suppress(Exception):
            return super()._load_index()
        return {}

    @contextmanager
    def _open_for_write(self, path: str) -> Iterator[IO[bytes]]:
        with atomic_path(Path(path), durable=False) as temporary, temporary.open("wb") as file:
            yield file
