"""Corrections in SQLite. Nothing is ever deleted: an action retires some versions of segments and adds others."""

import json
import secrets
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..formats.declared_types import check_declared_types
from ..formats.model_file import require
from ..runtime import AnnoportError, InputError
from .passage import Passage, pack, unpack, words_of

FORMAT_VERSION = 1
FILE = "corrections.sqlite"
_LARGEST_PASSAGE = 2**26  # Bytes.
_SCHEMA = (
    "CREATE TABLE identity (token TEXT NOT NULL)",
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY, current INTEGER NOT NULL, original TEXT NOT NULL, draft TEXT NOT NULL,
        key TEXT, position INTEGER NOT NULL, length INTEGER NOT NULL, letters TEXT NOT NULL,
        preceding_crc INTEGER NOT NULL, following_crc INTEGER NOT NULL,
        preceding_key TEXT NOT NULL, following_key TEXT NOT NULL,
        statuses TEXT NOT NULL, has_links INTEGER NOT NULL, passage BLOB NOT NULL)""",
    """CREATE TABLE changes (
        action INTEGER NOT NULL, version INTEGER NOT NULL REFERENCES versions, added INTEGER NOT NULL,
        PRIMARY KEY (action, version)) WITHOUT ROWID""",
    "CREATE TABLE dismissed (misfit TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class ConflictError(AnnoportError):
    """What was to be changed has been changed elsewhere in the meantime."""


class Basis(NamedTuple):
    """Checksums of the corpus and of the retraining, if any, that a version's drafts come from."""

    original: str
    draft: str = ""


class Site(NamedTuple):
    """What tells a segment from others, in this corpus and in a later one."""

    key: str | None
    position: int
    length: int  # In segments: more than 1 where their sentences were merged.
    letters: str
    preceding: int  # Checksums of the neighbours' letters.
    following: int
    preceding_key: str  # Empty where there is none.
    following_key: str


class Version(NamedTuple):
    id: int
    basis: Basis
    site: Site
    statuses: list[str | None]
    has_links: bool
    compressed: bytes

    @classmethod
    def of(cls, passage: Passage, site: Site, basis: Basis) -> "Version":
        """A version that has no ID yet."""
        statuses, has_links = [sentence.status for sentence in passage], any(w.links for w in words_of(passage))
        return cls(0, basis, site, statuses, has_links, zlib.compress(pack(passage), 1))

    def passage(self) -> Passage:
        try:
            unpacker = zlib.decompressobj()
            packed = unpacker.decompress(self.compressed, _LARGEST_PASSAGE)
            require(unpacker.eof, "it is cut short")
            return unpack(packed)
        except (zlib.error, ValueError, TypeError, LookupError, RecursionError) as error:
            problem = f"the correction to segment {self.site.key or self.site.position + 1} is damaged ({error})"
            raise InputError(FILE, f"{problem}; restore a copy") from None


class Stored(NamedTuple):
    identity: str  # Tells this store from one that replaced it.
    versions: list[Version]  # The current ones, newest first.
    dismissed: set[str]  # The misfits that a person wants to hear no more of.


class Store:
    """Only `create` makes the file. Each call is one transaction, and is on the disk when it returns."""

    def __init__(self, folder: Path) -> None:
        self.file = folder / FILE

    def create(self) -> None:
        with self._transaction("rwc", "IMMEDIATE") as database:
            if not self._is_set_up(database):
                for statement in _SCHEMA:
                    database.execute(statement)
                database.execute("INSERT INTO identity VALUES (?)", [secrets.token_hex(8)])

    def read(self) -> Stored:
        if not self.file.exists():
            return Stored("", [], set())
        with self._transaction("rw", "DEFERRED") as database:
            if not self._is_set_up(database):
                return Stored("", [], set())
            stored = Stored(
                database.execute("SELECT token FROM identity").fetchone()[0],
                list(map(_version, database.execute("SELECT * FROM versions WHERE current ORDER BY id DESC"))),
                {misfit for (misfit,) in database.execute("SELECT misfit FROM dismissed")},
            )
            check_declared_types(stored)
            sites = (version.site for version in stored.versions)
            require(all(site.position >= 0 and site.length > 0 for site in sites), "a place is negative")
            return stored

    def dismiss(self, misfits: Iterable[str]) -> None:
        with self._transaction("rw", "IMMEDIATE") as database:
            database.executemany("INSERT OR IGNORE INTO dismissed VALUES (?)", zip(misfits, strict=True))

    def record(self, retired: Sequence[Version], added: Sequence[Version]) -> tuple[int, list[Version]]:
        """The new action's number, and `added` with IDs. Retired versions that have no ID are stored for `revert`."""
        with self._transaction("rw", "IMMEDIATE") as database:
            (action,) = database.execute("SELECT coalesce(max(action), 0) + 1 FROM changes").fetchone()
            retired, added = ([_stored(database, version) for version in side] for side in (retired, added))
            changes = [(action, one.id, flag) for flag, side in enumerate((retired, added)) for one in side]
            database.executemany("INSERT INTO changes VALUES (?, ?, ?)", changes)
            database.executemany("UPDATE versions SET current = ?3 WHERE id = ?2", changes)
        return action, added

    def revert(self, action: int, basis: Basis, *, redo: bool) -> tuple[set[int], list[Version]]:
        """Undo or redo an action. Returns the IDs of the versions that this retires, and the versions it restores."""
        side = "id IN (SELECT version FROM changes WHERE action = ? AND added = ?)"
        with self._transaction("rw", "IMMEDIATE") as database:
            going = dict(database.execute(f"SELECT id, current FROM versions WHERE {side}", [action, not redo]))
            if not going or not all(going.values()):
                raise ConflictError(f"That cannot be {'redone' if redo else 'undone'}: its sentence has changed since.")
            database.execute(f"UPDATE versions SET current = 0 WHERE {side}", [action, not redo])
            # Newer drafts may have been made with what is now undone, so the restored ones must not give way to them.
            restore = f"UPDATE versions SET current = 1, original = ?, draft = ? WHERE {side}"
            database.execute(restore, [*basis, action, redo])
            restored = database.execute(f"SELECT * FROM versions WHERE {side}", [action, redo])
            return set(going), list(map(_version, restored))

    def _is_set_up(self, database: sqlite3.Connection) -> bool:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise InputError(self.file, f"has format version {version}, from a newer annoport; upgrade")
        if not version and database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InputError(self.file, "is not from `review`; move it elsewhere")
        return bool(version)

    @contextmanager
    def _transaction(self, mode: str, kind: str) -> Iterator[sqlite3.Connection]:
        # Even a reader asks for `rw`, since it may have to roll back what a killed writer left.
        address = f"{self.file.resolve().as_uri()}?mode={mode}"
        try:
            with closing(sqlite3.connect(address, uri=True, isolation_level=None, timeout=30)) as database:
                database.execute("PRAGMA synchronous = EXTRA")
                database.execute(f"BEGIN {kind}")
                yield database
                database.execute("COMMIT")
        except (sqlite3.Error, ValueError, TypeError) as error:  # The last two are for damaged rows.
            raise InputError(self.file, f"cannot be used ({error}); check the disk, or restore a copy") from None


@contextmanager
def sole_reviewer(lock: Path, name: object) -> Iterator[None]:
    """Hold a lock that the system lifts when the process ends, however it does."""
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(lock, isolation_level=None, timeout=0, check_same_thread=False)
        database.execute("BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(name, "is open in another `annoport review`; use that page, or stop it") from None
        raise InputError(lock.parent, f"cannot be written ({error}); review a copy in a folder of your own") from None
    with closing(database):
        yield


def _stored(database: sqlite3.Connection, version: Version) -> Version:
    if version.id:
        return version
    row = [*version.basis, *version.site, json.dumps(version.statuses), version.has_links, version.compressed]
    cursor = database.execute(f"INSERT INTO versions VALUES (NULL, 0, {', '.join('?' * len(row))})", row)
    return version._replace(id=cursor.lastrowid or 0)


def _version(row: sqlite3.Row) -> Version:
    id_, _, original, draft, *site, statuses, has_links, compressed = row
    return Version(id_, Basis(original, draft), Site(*site), json.loads(statuses), bool(has_links), compressed)
