"""Ending at once on Ctrl-C.

Python handles a signal only when its main thread comes back from a kernel or from the compiler, and then has to wait
for the other threads. Our files are safe against a kill at any moment, so a watching thread just clears up and ends
the process.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress
from types import ModuleType

_WATCHED = {getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)}
_PATIENCE = 3  # Seconds for clearing up, which may have to wait while large files are replaced.
_SHOW_CURSOR = b"\r\x1b[2K\x1b[?25h"  # Progress bars hide it.


def stop_at_signals() -> None:
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())
    threading.Thread(target=_watch, args=[listener], daemon=True).start()
    for number in _WATCHED:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, _stand_still)


def raise_at_ctrl_c() -> None:
    """From now on Ctrl-C is a KeyboardInterrupt again, for a server, whose normal end it is."""
    if signal.getsignal(signal.SIGINT) is _stand_still:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _stand_still(number: int, _: object) -> None:
    """Keep the main thread from going on, unless it is in the middle of steps that belong together."""
    leftovers = _leftovers()
    if not (leftovers and leftovers.is_uninterrupted()):
        threading.Event().wait(2 * _PATIENCE)
        os._exit(128 + number)  # While the interpreter shuts down, the watcher cannot run.


def _watch(listener: socket.socket) -> None:
    while (number := listener.recv(1)[0]) not in _WATCHED or signal.getsignal(number) is not _stand_still:
        pass
    if leftovers := _leftovers():
        clearing = threading.Thread(target=leftovers.clear_up, daemon=True)
        clearing.start()
        clearing.join(_PATIENCE)
    with suppress(OSError):
        os.write(2, _SHOW_CURSOR * os.isatty(2) + b"Stopped.\n")
    if sys.platform != "win32":
        from ctypes import pythonapi

        # A shell ends a loop only if a command died of the signal. `signal.signal` works on the main thread alone.
        pythonapi.PyOS_setsig(number, None)
        signal.raise_signal(number)
    os._exit(128 + number)


def _leftovers() -> ModuleType | None:
    """Importing would wait for the main thread's imports, and until it is imported nothing can have been left."""
    module = sys.modules.get("annoport.runtime.leftovers")
    return module if hasattr(module, "clear_up") else None
