"""Running a command: the process's settings, and how failures end it."""

import gc
import os
import sys

import typer

from .stopping import stop_at_signals


def run(app: typer.Typer) -> None:
    stop_at_signals()
    # We shard work ourselves. Idle BLAS threads would only slow the start and ignore --threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading a text makes millions of objects and no cycles, so looking for those often is wasted.
    gc.set_threshold(200_000)
    try:
        try:
            app(prog_name="annoport")
        finally:
            gc.freeze()  # Or the interpreter would spend a quarter of a second on Numba's objects as it exits.
            sys.stdout.flush()  # Left to the interpreter, a failure here would be told in Python's words.
    except Exception as error:
        from ..runtime import AnnoportError

        if isinstance(error, OSError):  # What could not be printed must not be tried again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        if isinstance(error, MemoryError):
            sys.exit("error: out of memory; split the input into parts")
        if isinstance(error, OSError) and error.strerror:
            sys.exit(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror}")
        if isinstance(error, AnnoportError | OSError):
            sys.exit(f"error: {error}")
        raise
