"""Replies on disk, so that a stopped run loses only its last batch."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path

from ...runtime import PathLike
from ...runtime.disk_cache import DiskCache
from .engine import Engine, Reply


class ReplyCache:
    """A key is a hash of the engine and the request, so neither a command nor an address is stored."""

    def __init__(self, path: PathLike | None, engine: Engine) -> None:
        self._disk = DiskCache(None if path is None else Path(path), "translations", "name another file with --cache")
        self._engine = engine

    def find(self, requests: Iterable[str]) -> dict[str, Reply]:
        keys = {self._key(request): request for request in requests}
        return {keys[key]: Reply(*json.loads(value)) for key, value in self._disk.find(keys).items()}

    def add(self, replies: Mapping[str, Reply]) -> None:
        self._disk.add({self._key(request): json.dumps(reply[:3]).encode() for request, reply in replies.items()})

    def _key(self, request: str) -> bytes:
        return hashlib.sha256(json.dumps([*self._engine.identity, request]).encode()).digest()
