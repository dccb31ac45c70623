"""A Dask cluster on this computer, in a process of its own.

Dask's workers import the main script of whoever starts them, and log to that one's terminal. Started from here they do
neither, so a user's script needs no `__main__` guard.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import dask.config
import psutil
from distributed import LocalCluster

from .errors import AnnoportError
from .leftovers import if_stopped, temporary_in

_SETTINGS: dict[str, object] = {
    "distributed.scheduler.allowed-failures": 1,
    "distributed.scheduler.worker-ttl": None,  # A busy worker may be silent for long, and a dead one is seen at once.
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    # Dask's own value has each large array's memory given back and faulted in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}


@contextmanager
def local_cluster(workers: int) -> Iterator[tuple[str, Any]]:
    """Yield the scheduler's address, and the keys without which other users of this computer cannot reach it."""
    with (
        temporary_in(Path(tempfile.gettempdir()), as_folder=True) as folder,
        tempfile.TemporaryFile() as log,
        subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({workers})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "DASK_TEMPORARY_DIRECTORY": str(folder)},
            start_new_session=True,  # Ctrl-C is for us to handle.
        ) as host,
        if_stopped(lambda: _kill(host.pid)),
    ):
        assert host.stdout
        folder.chmod(0o700)
        try:
            try:
                contact = pickle.load(host.stdout)
            except EOFError:
                log.seek(0)
                reason = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise AnnoportError(f"the local cluster did not start: {reason}") from None
            yield contact
        finally:
            _kill(host.pid)


def serve(workers: int) -> None:
    """Run the cluster until standard input closes, as it does however the parent ends."""
    to_parent = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    dask.config.set(_SETTINGS)
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        security=True,
        memory_limit=0,  # An equal share each would kill a large shard that the computer has room for.
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # Dask opens this port even with nothing to serve.
    )
    pickle.dump((cluster.scheduler_address, cluster.security), to_parent)
    to_parent.close()
    sys.stdin.read()
    os._exit(0)  # Workers end with their parent.


def _kill(pid: int) -> None:
    """Workers hold nothing worth a slow, orderly end. The host goes first, or it would start them again."""
    host = psutil.Process(pid)
    children = host.children(recursive=True)
    host.kill()
    for child in children:
        with suppress(psutil.NoSuchProcess):
            if "resource_tracker" not in " ".join(child.cmdline()):  # It frees the others' semaphores, and then ends.
                child.kill()
