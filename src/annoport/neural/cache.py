"""Sentences' vectors on disk, in SQLite, so that no text is encoded twice and a stopped run loses little."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ..runtime import InputError

FORMAT_VERSION = 1
MOST_BYTES = 10 * 2**30
_VARIABLE = "ANNOPORT_CACHE"
_PATIENCE = 120  # Seconds to wait while another process writes.


class Cache:
    """When it is full, the oldest entries make room."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def find(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        query = "SELECT key, value FROM vectors WHERE key = ?"
        return dict(row for key in keys for row in self._database.execute(query, [key]))

    def add(self, entries: Mapping[bytes, bytes]) -> None:
        execute = self._database.execute
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", entries.items())
            used = "SELECT (page_count - freelist_count) * page_size FROM pragma_page_count, pragma_freelist_count, "
            while execute(used + "pragma_page_size").fetchone()[0] > MOST_BYTES:
                if not execute("DELETE FROM vectors WHERE rowid = (SELECT min(rowid) FROM vectors)").rowcount:
                    break


@contextmanager
def open_cache() -> Iterator[Cache]:
    """The cache in the folder `ANNOPORT_CACHE`, or the user's own. If that variable is empty, nothing is kept."""
    folder = os.environ.get(_VARIABLE, Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "annoport"))
    path = Path(folder, f"vectors-{FORMAT_VERSION}.sqlite")
    elsewhere = f"set {_VARIABLE} to another folder, or to nothing for no cache"
    try:
        if folder:
            path = path.expanduser().absolute()
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:  # The second is for a user with no home.
        raise InputError(path.parent, f"cannot be the folder for the encoder's cache ({error}); {elsewhere}") from None
    try:
        with closing(sqlite3.connect(path if folder else ":memory:", _PATIENCE)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
            yield Cache(database)
    except sqlite3.Error as error:
        raise InputError(path, f"cannot hold the encoder's vectors ({error}); delete it, or {elsewhere}") from None
