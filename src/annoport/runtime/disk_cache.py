"""Results of slow work by key, in SQLite, so that none is done twice and a stopped run loses little."""

import sqlite3
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .errors import InputError

Result = TypeVar("Result")

FORMAT_VERSION = 1
_MARK, _MARK_AT = b"anno", 68  # SQLite's application ID, and its place in the file.
_SCHEMA = f"""
    BEGIN IMMEDIATE; PRAGMA application_id = {int.from_bytes(_MARK)}; PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, checksum INTEGER NOT NULL, value BLOB NOT NULL); COMMIT;
"""
_USED = """SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
_PATIENCE = 120  # Seconds to wait while another process writes.
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
_NO_ROOM = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR


@dataclass(frozen=True)
class DiskCache:
    """A damaged entry counts as missing, and a damaged file is begun again. With no `path`, nothing is kept.

    A cache with `most_bytes` is disposable: its oldest entries make room, and on a full disk the work goes on without.
    Any other holds what may have been paid for, so it is never deleted, and a failure to store is an error.
    """

    path: Path | None
    content: str  # For messages, as is the next.
    advice: str
    most_bytes: int | None = None

    def find(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        wanted = list(keys)

        def look_up(database: sqlite3.Connection) -> dict[bytes, bytes]:
            query = "SELECT CAST(checksum AS INTEGER), CAST(coalesce(value, '') AS BLOB) FROM entries WHERE key = ?"
            rows = ((key, *row) for key in wanted for row in database.execute(query, [key]))
            return {key: value for key, checksum, value in rows if checksum == _checksum(key, value)}

        return self._use(look_up) or {}

    def add(self, entries: Mapping[bytes, bytes]) -> None:
        def store(database: sqlite3.Connection) -> None:
            rows = ((key, _checksum(key, value), value) for key, value in entries.items())
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
            while self.most_bytes and database.execute(_USED).fetchone()[0] > self.most_bytes:
                if not database.execute("DELETE FROM entries WHERE rowid = (SELECT min(rowid) FROM entries)").rowcount:
                    break

        self._use(store)

    def _use(self, operation: Callable[[sqlite3.Connection], Result], *, again: bool = True) -> Result | None:
        if self.path is None:
            return None
        try:
            self.path.parent.mkdir(0o700 if self.most_bytes else 0o777, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path.absolute(), _PATIENCE)) as database, database:
                self._set_up(database)
                return operation(database)
        except (sqlite3.Error, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if self.most_bytes and code in _NO_ROOM:
                return None
            if again and code in _DAMAGE and self._put_away(self.path):
                return self._use(operation, again=False)
            raise self._refusal(error) from None

    def _set_up(self, database: sqlite3.Connection) -> None:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
            database.executescript(_SCHEMA)
        if not self.most_bytes and database.execute("PRAGMA application_id").fetchone()[0] != int.from_bytes(_MARK):
            raise self._refusal("it is another program's database")
        if (version := database.execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise InputError(self.path, f"has format version {version}, from a newer annoport; upgrade")

    def _put_away(self, path: Path) -> bool:
        """A file that a user named is moved only if it was ours."""
        with suppress(OSError):
            if self.most_bytes:
                path.unlink(missing_ok=True)
                return True
            with path.open("rb") as file:
                ours = file.read(_MARK_AT + len(_MARK))[_MARK_AT:] == _MARK
            if ours:
                path.replace(path.with_name(path.name + ".damaged"))
                return True
        return False

    def _refusal(self, cause: object) -> InputError:
        return InputError(self.path, f"cannot hold {self.content} ({cause}); {self.advice}")


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
