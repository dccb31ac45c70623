"""A list and a table on disk, for what grows with the text. Their files have no names, so none is ever left behind."""

import io
import pickle
import sqlite3
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import numpy as np

from .errors import AnnoportError

Item = TypeVar("Item")


@contextmanager
def _room_on_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise AnnoportError(f"cannot keep temporary data ({error}); set TMPDIR to a folder with more room") from None


class Spool(Generic[Item]):
    """A list that has only the item last used in memory. With a single item it never touches the disk."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self._file, self._lock = ScratchFile(), threading.Lock()
        self._places: list[int] = []
        self._held: dict[int, Item] = {}
        self._length = 0
        for item in items:
            self.append(item)

    def append(self, item: Item) -> None:
        self._put_away()
        self._held[self._length] = item
        self._length += 1

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, number: int) -> Item:
        with self._lock:
            if number not in self._held:
                self._put_away()
                with self._file.at(self._places[number]) as file:
                    self._held[number] = pickle.load(file)
            return self._held[number]

    def __iter__(self) -> Iterator[Item]:
        return (self[number] for number in range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Spool, (list(self),)

    def close(self) -> None:
        self._file.close()

    def _put_away(self) -> None:
        if len(self._places) < self._length:
            with self._file.at(None) as file:
                place = file.tell()
                _NarrowPickler(file, pickle.HIGHEST_PROTOCOL).dump(self._held[self._length - 1])
            self._places.append(place)
        self._held.clear()


class ScratchFile:
    """Made on first use, and closed when no one holds it."""

    _file: io.BufferedRandom | None = None

    @contextmanager
    def at(self, place: int | None) -> Iterator[io.BufferedRandom]:
        """The file at a place or, for None, at its end."""
        with _room_on_disk():
            if self._file is None:
                self._file = tempfile.TemporaryFile(prefix="annoport-")  # noqa: SIM115
                weakref.finalize(self, self._file.raw.close)
            self._file.seek(place or 0, io.SEEK_END if place is None else io.SEEK_SET)
            yield self._file
            self._file.flush()

    def close(self) -> None:
        if self._file is not None:
            self._file.raw.close()


class _NarrowPickler(pickle.Pickler):
    """Stores large arrays of integers in the fewest bytes that hold them."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.dtype.kind != "i" or value.size < 1000:
            return NotImplemented
        least, most = value.min(), value.max()
        if least == most:
            return (np.full, (value.shape, least, value.dtype)) if least else (np.zeros, (value.shape, value.dtype))
        narrow = np.min_scalar_type(most)
        return NotImplemented if least < 0 else (np.array, (value.astype(narrow), value.dtype))


class KeyTable:
    """Distinct strings, each with a number."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE keys (key TEXT PRIMARY KEY, number INTEGER) WITHOUT ROWID")

    def add(self, keys: Iterable[str], number: int = 0) -> int:
        """Add the keys that are new, and count them."""
        with _room_on_disk():
            rows = ((key, number) for key in keys)
            return self._database.executemany("INSERT OR IGNORE INTO keys VALUES (?, ?)", rows).rowcount

    def setdefault(self, key: str, number: int) -> int:
        if self.add([key], number):
            return number
        return self._database.execute("SELECT number FROM keys WHERE key = ?", [key]).fetchone()[0]

    def close(self) -> None:
        self._database.close()
