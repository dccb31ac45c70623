"""Keeping the other accounts of this computer out. Linux tells whose each socket is, so no password is needed."""

import os
import socket
import sys
from pathlib import Path
from typing import Any

_TABLES = Path("/proc/net/tcp"), Path("/proc/net/tcp6")
_ESTABLISHED, _LISTENING = "01", "0A"
_ROOT = 0  # Who can read the folder anyway.

Address = tuple[str, int]


class Listener(socket.socket):
    """A listening socket that notes whose each connection is. Asking takes milliseconds, so it is done only once."""

    def __init__(self, listening: socket.socket, *, any_account: bool) -> None:
        super().__init__(fileno=listening.detach())
        self.guarded = not any_account and _owner(self.getsockname(), ("0.0.0.0", 0), _LISTENING) is not None
        self._admitted: set[Address] = set()

    def accept(self) -> tuple[socket.socket, Any]:
        connection, client = super().accept()
        ours = self.guarded and _owner(client, self.getsockname(), _ESTABLISHED) in (os.geteuid(), _ROOT)
        (self._admitted.add if ours else self._admitted.discard)(client)
        return connection, client

    def admits(self, client: Address) -> bool:
        return not self.guarded or client in self._admitted


def _owner(local: Address, remote: Address, state: str) -> int | None:
    """A closed socket is listed as root's, so the state matters."""
    for table, prefix in zip(_TABLES, (b"", bytes(10) + b"\xff\xff"), strict=True):
        wanted = [_as_listed(prefix, *local), _as_listed(prefix, *remote), state]
        for line in table.read_text().splitlines() if table.exists() else ():
            if (fields := line.split())[1:4] == wanted:
                return int(fields[7])
    return None


def _as_listed(prefix: bytes, host: str, port: int) -> str:
    packed = prefix + socket.inet_aton(host)
    words = (int.from_bytes(packed[start : start + 4], sys.byteorder) for start in range(0, len(packed), 4))
    return "".join(f"{word:08X}" for word in words) + f":{port:04X}"
