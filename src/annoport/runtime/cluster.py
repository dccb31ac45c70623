"""Running shards on Dask workers.

Values travel as pickles of our own, because Dask would look inside lists and tuples, and return read-only arrays.
"""

import logging
import pickle
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cloudpickle
import dask.config
from distributed import Client, Future, KilledWorker
from distributed.client import ClosedClientError

from .blas import hold_one_thread
from .errors import AnnoportError
from .local_cluster import local_cluster
from .progress import Progress

_CONNECT_SECONDS = 10
_POLL_SECONDS = 0.5
_PATIENCE_SECONDS = 10
_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application")
_KILLED = "a worker died each time that it ran this work, most likely for lack of memory; give the workers more"


@contextmanager
def connected(cluster: "str | Client", local_workers: int, progress: Progress) -> Iterator["Workers"]:
    """The workers of a scheduler at an address, of a `local` one, or of a client that stays the caller's."""
    with ExitStack() as stack:
        stack.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"}))
        if isinstance(cluster, str):
            for logger in map(logging.getLogger, _LOGGERS):
                stack.callback(logger.setLevel, logger.level)
                logger.setLevel(logging.CRITICAL + 1)
            address, keys = stack.enter_context(local_cluster(local_workers)) if cluster == "local" else (cluster, None)
            cluster = _client(address, keys)
            stack.callback(cluster.close)
        elif not isinstance(cluster, Client):
            raise AnnoportError(f"cluster must be a scheduler's address, 'local' or a Dask Client, not {cluster!r}")
        yield Workers(cluster, progress)


def _client(address: str, keys: Any) -> Client:
    advice = "give its address, such as tcp://HOST:8786, or local to start one"
    if not address.rpartition(":")[2].rstrip("/").isdigit():
        raise AnnoportError(f"{address!r} names no Dask scheduler and port; {advice}")
    try:
        with warnings.catch_warnings(action="ignore"):
            return Client(address, security=keys, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise AnnoportError(f"no Dask scheduler answers at {address} ({error}); {advice}") from None


class Workers:
    def __init__(self, client: Client, progress: Progress) -> None:
        self.client = client
        self._progress = progress
        self._threads: dict[str, int] = {}
        self._last_seen = time.monotonic()

    def threads(self) -> dict[str, int]:
        """The threads of each worker that is there now. Newcomers must have our version."""
        threads = self.client.nthreads()
        if newcomers := [worker for worker in threads if worker not in self._threads]:
            ours = version("annoport")
            for worker, theirs in self.client.run(version, "annoport", workers=newcomers, on_error="return").items():
                if isinstance(theirs, OSError):  # It has just died.
                    del threads[worker]
                elif theirs != ours:
                    found = f"annoport {theirs}" if isinstance(theirs, str) else "no annoport"
                    raise AnnoportError(f"the worker at {worker} has {found}; install annoport {ours} on every worker")
        if threads:
            self._last_seen = time.monotonic()
        elif time.monotonic() - self._last_seen > _PATIENCE_SECONDS:
            self._progress.note("The cluster has no workers. Waiting for one to join.")
            self._last_seen = float("inf")
        self._threads = threads
        return threads

    def outcomes(
        self, task: Callable[[Any], Any], shards: Iterable[Any], *, in_order: bool
    ) -> Iterator[tuple[int, Any]]:
        """Each shard's number with its result or exception, in order or else as they finish."""
        numbered = enumerate(shards)
        finished: dict[int, Any] = {}
        sent = given = 0
        exhausted = False
        call = _Call(self, cloudpickle.dumps(task))
        try:
            call.look_around()
            while not exhausted or given < sent:
                # Short shards queue behind each other to hide the network. A long one waits for a free thread.
                while (worker := call.free_worker(2 if in_order else 1)) and (
                    not in_order or sent - given < 4 * sum(call.threads.values())
                ):
                    if (item := next(numbered, None)) is None:
                        exhausted = True
                        break
                    call.send(_Sent(item[0], cloudpickle.dumps(item[1]), worker))
                    sent += 1
                if given < sent or not exhausted:
                    finished.update(call.wait())
                while finished and (number := given if in_order else min(finished)) in finished:
                    given += 1
                    yield number, finished.pop(number)
        finally:
            call.release()


class _Sent(NamedTuple):
    number: int
    shard: bytes
    worker: str
    alone: bool = False


class _Call:
    """The shards of one task that are on their way.

    The task, with what all shards share, is sent once and unpacked once on each worker. It is a step in Dask's graph,
    not scattered data, so the scheduler can make it again when a worker dies.
    """

    def __init__(self, workers: Workers, task: bytes) -> None:
        self.threads: dict[str, int] = {}
        self._workers = workers
        with _scheduler_errors():
            self._packed = workers.client.submit(bytes, task, pure=False)
        self._unpacked: dict[str, Future] = {}
        self._running: dict[Future, _Sent] = {}
        self._suspects: list[_Sent] = []
        self._done: SimpleQueue[Future] = SimpleQueue()

    def look_around(self) -> None:
        with _scheduler_errors():
            self.threads = self._workers.threads()
        self._unpacked = {worker: task for worker, task in self._unpacked.items() if worker in self.threads}

    def free_worker(self, depth: int) -> str | None:
        """The least busy worker, if it has fewer than `depth` shards for each thread."""
        load = Counter(sent.worker for sent in self._running.values())
        worker = min(self.threads, key=lambda worker: load[worker] / self.threads[worker], default=None)
        return worker if worker and load[worker] < depth * self.threads[worker] else None

    def send(self, sent: _Sent) -> None:
        submit = self._workers.client.submit
        where = {"workers": [sent.worker], "allow_other_workers": True, "pure": False}
        with _scheduler_errors():
            if sent.worker not in self._unpacked:
                self._unpacked[sent.worker] = submit(pickle.loads, self._packed, **where)
            future = submit(_run, self._unpacked[sent.worker], sent.shard, **where)
        self._running[future] = sent
        future.add_done_callback(self._done.put)

    def wait(self) -> dict[int, Any]:
        """The outcomes that arrive within a moment.

        Dask gives up on every shard that was near a few deaths, so such a shard is tried again when it can run alone.
        """
        if self._suspects and not self._running and (worker := self.free_worker(1)):
            if self._packed.status == "error":
                self._packed.retry()
            self._unpacked.clear()
            self.send(self._suspects.pop(0)._replace(worker=worker, alone=True))
        try:
            futures = [self._done.get(timeout=_POLL_SECONDS)]
        except Empty:
            futures = []
        futures += [self._done.get() for _ in range(self._done.qsize())]
        self.look_around()
        outcomes = {}
        for future in futures:
            sent = self._running.pop(future)
            try:
                with _scheduler_errors():
                    outcomes[sent.number] = pickle.loads(future.result())
            except KilledWorker:
                if sent.alone:
                    outcomes[sent.number] = AnnoportError(_KILLED)
                else:
                    self._suspects.append(sent)
            future.release()
        return outcomes

    def release(self) -> None:
        for future in (*self._running, *self._unpacked.values(), self._packed):
            future.release()


def _run(task: Callable[[Any], Any], shard: bytes) -> bytes:
    """A shard's own failure comes back as a value, so that it is never taken for the cluster's."""
    hold_one_thread(task)
    try:
        return cloudpickle.dumps(task(pickle.loads(shard)))
    except Exception as error:
        error.add_note("On a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        error.__context__ = error.__cause__ = None  # Dask has these pickled too, which not every error can be.
        return cloudpickle.dumps(error)


@contextmanager
def _scheduler_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, CancelledError, ClosedClientError) as error:
        raise AnnoportError(f"lost the connection to the Dask scheduler ({error}); check that it is running") from None
