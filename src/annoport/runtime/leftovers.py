"""What must not outlive a job: temporary files and folders, and worker processes."""

import os
import secrets
import shutil
import socket
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

if sys.platform != "win32":
    import fcntl

# On a shared disk a lock may hold for one computer only, so each clears away just its own litter.
_PREFIX = f".annoport-{zlib.crc32(os.fsencode(socket.gethostname())):08x}-"
_DIGITS, _SUFFIX = 12, ".part"
_actions: dict[object, Callable[[], object]] = {}
_stopping = threading.Event()
_steps = threading.Lock()
_thread = threading.local()


@contextmanager
def if_stopped(action: Callable[[], object]) -> Iterator[None]:
    """Have `clear_up` call `action` during the block. It must be quick, and is called from another thread."""
    _actions[token := object()] = action
    try:
        if _stopping.is_set():
            action()
        _wait_if_stopping()
        yield
    finally:
        del _actions[token]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For a few quick steps that belong together: `clear_up` comes before them or after them."""
    with _steps:
        _thread.uninterrupted = True
        try:
            yield
        finally:
            _thread.uninterrupted = False
    _wait_if_stopping()


def is_uninterrupted() -> bool:
    return getattr(_thread, "uninterrupted", False)


def clear_up() -> None:
    """For a process that will now end without unwinding its threads, which may be deep in kernels."""
    _stopping.set()
    _steps.acquire()  # Never released, so that no more steps begin.
    for action in reversed(list(_actions.values())):
        with suppress(Exception):
            action()


@contextmanager
def temporary_in(folder: Path, *, as_folder: bool = False) -> Iterator[Path]:
    """A hidden, empty file or folder, removed after the block unless it has been moved.

    It is locked meanwhile. The system lifts the lock of a killed process, which is how the next one knows litter.
    """
    for litter in folder.glob(_PREFIX + "[0-9a-f]" * _DIGITS + _SUFFIX):
        with _locked(litter, wait=False) as abandoned:
            if abandoned:
                _remove(litter)
    while True:
        with ExitStack() as stack:
            path = folder / f"{_PREFIX}{secrets.token_hex(_DIGITS // 2)}{_SUFFIX}"
            stack.enter_context(if_stopped(lambda path=path: _remove(path)))  # type: ignore[misc]
            stack.callback(_remove, path)
            path.mkdir() if as_folder else path.touch(exist_ok=False)
            stack.enter_context(_locked(path, wait=True))
            if path.exists():  # Another process may have taken it for litter before it was locked.
                yield path
                return


@contextmanager
def _locked(path: Path, *, wait: bool) -> Iterator[bool]:
    """Whether the lock was got. Where the system has no such locks it never is, and so litter is left alone."""
    with ExitStack() as stack:
        held = False
        if sys.platform != "win32":
            with suppress(OSError):
                descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB * (not wait))
                held = True
        yield held


def _wait_if_stopping() -> None:
    if _stopping.is_set():
        threading.Event().wait()


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
