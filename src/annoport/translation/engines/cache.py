"""Replies on disk, in SQLite, so that a stopped run loses only its last batch."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ...runtime import InputError, PathLike
from .engine import Engine, Reply

FORMAT_VERSION = 1
_APPLICATION = int.from_bytes(b"anTC")


class Cache:
    """A row's key is a hash of the engine and the request, so neither a command nor an address is stored."""

    def __init__(self, database: sqlite3.Connection, engine: Engine) -> None:
        self._database, self._engine = database, engine

    def find(self, requests: Iterable[str]) -> dict[str, Reply]:
        query = "SELECT reply FROM replies WHERE key = ?"
        rows = ((request, self._database.execute(query, [self._key(request)]).fetchone()) for request in requests)
        return {request: Reply(*json.loads(row[0])) for request, row in rows if row}

    def add(self, replies: Mapping[str, Reply]) -> None:
        rows = [(self._key(request), json.dumps([r.text, r.sentences, r.links])) for request, r in replies.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", rows)

    def _key(self, request: str) -> bytes:
        return hashlib.sha256(json.dumps([*self._engine.identity, request]).encode()).digest()


@contextmanager
def open_cache(path: PathLike | None, engine: Engine) -> Iterator[Cache]:
    """With no path, the cache is in memory."""
    try:
        if path is not None:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(":memory:" if path is None else Path(path).absolute())) as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.executescript(f"""
                    BEGIN; PRAGMA application_id = {_APPLICATION}; PRAGMA user_version = {FORMAT_VERSION};
                    CREATE TABLE IF NOT EXISTS replies (key BLOB PRIMARY KEY, reply TEXT NOT NULL); COMMIT;
                """)
            if database.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
                raise sqlite3.DatabaseError("it is another program's database")
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
                raise InputError(path, f"has format version {version}, from a newer annoport; upgrade")
            yield Cache(database, engine)
    except sqlite3.Error as error:
        raise InputError(path, f"cannot hold translations ({error}); name another file with --cache") from None
