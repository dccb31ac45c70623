"""Running a command: the process's settings, and how failures end it."""

import gc
import os
import sys

import typer


def run(app: typer.Typer) -> None:
    # We shard work ourselves. Idle BLAS threads would only slow the start and ignore --threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Reading a text makes millions of objects and no cycles, so looking for those often is wasted.
    gc.set_threshold(200_000)
    try:
        app(prog_name="annoport")
    except Exception as error:
        from ..runtime import AnnoportError

        if isinstance(error, MemoryError):
            sys.exit("error: out of memory; split the input into parts")
        if isinstance(error, AnnoportError | OSError):
            sys.exit(f"error: {error}")
        raise
