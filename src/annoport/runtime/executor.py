"""Parallel work as a function over fixed shards, gathered in a fixed order.

Shards never depend on the number of threads, so results do not either.
"""

import os
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Self, TypeAlias, TypeVar

import numpy as np

from .arrays import Ints
from .blas import hold_one_thread
from .errors import AnnoportError
from .progress import Progress

if TYPE_CHECKING:
    from distributed import Client

    from .cluster import Workers

Cluster: TypeAlias = "str | Client"
"""A Dask scheduler's address, `local` to start one, or a client."""

Shared = TypeVar("Shared")
Shard = TypeVar("Shard")
Result = TypeVar("Result")


def shard_ranges(offsets: Ints, size: int) -> list[tuple[int, int]]:
    """Cut groups into (start, stop) runs of about `size` items each. A group is never split."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    return list(pairwise(np.unique([0, *cuts, len(offsets) - 1]).tolist()))


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runtime:
    """The threads, seed and progress listener of one job. With a `cluster`, use it in a `with` block."""

    def __init__(
        self,
        threads: int | None = None,
        seed: int = 0,
        progress: Progress | None = None,
        cluster: "Cluster | None" = None,
    ) -> None:
        if threads is not None and threads < 1:
            raise AnnoportError(f"threads must be at least 1, not {threads}")
        if seed < 0:
            raise AnnoportError(f"the seed must be 0 or more, not {seed}")
        if progress and not hasattr(progress, "note"):
            raise AnnoportError(f"progress must be an object of a subclass of annoport.Progress, not {progress!r}")
        self.threads = threads or available_cores()
        self.seed = seed
        self.progress = progress or Progress()
        self.cluster = cluster
        self._cancelled = threading.Event()
        self._connection = ExitStack()
        self._workers: Workers | None = None
        hold_one_thread(self)

    def __enter__(self) -> Self:
        if self.cluster is not None:
            try:
                from .cluster import connected
            except ModuleNotFoundError as error:
                raise AnnoportError(f"a cluster needs {error.name}: pip install 'annoport[cluster]'") from None
            self._workers = self._connection.enter_context(connected(self.cluster, self.threads, self.progress))
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure:
            self._cancelled.set()
        self._workers = None
        self._connection.close()

    @property
    def workers(self) -> "Workers":
        assert self._workers, "a Runtime has workers only inside its `with` block, and with a cluster"
        return self._workers

    def random(self, purpose: str) -> np.random.Generator:
        """A generator that depends on the seed and the purpose alone, not on what ran before."""
        return np.random.default_rng([self.seed, *purpose.encode()])

    def check_cancelled(self) -> None:
        """Stop a worker once the job has failed or been interrupted elsewhere."""
        if self._cancelled.is_set():
            raise CancelledError

    @contextmanager
    def stage(self, name: str | None, total: int) -> Iterator[Callable[[int], None]]:
        """Show a stage, if it has a name. Call the yielded function with each number of steps done."""

        def advance(steps: int) -> None:
            self.check_cancelled()
            if name:
                self.progress.advance(name, steps)

        hold_one_thread(self)
        if name:
            self.progress.start(name, total)
        try:
            yield advance
        finally:
            if name:
                self.progress.finish(name)

    def map(
        self, work: Callable[[Shard], Result], shards: Sequence[Shard], stage: str | None = None
    ) -> Iterator[Result]:
        """Yield `work(shard)` for each shard in order, working only a little ahead so that memory stays bounded."""
        with self.stage(stage, len(shards)) as advance:
            threaded = self.threads > 1 and len(shards) > 1
            for result in self._on_threads(work, shards) if threaded else map(work, shards):
                advance(1)
                yield result

    def spread(
        self,
        work: Callable[[Shared, Shard], Result],
        shared: Shared,
        shards: Iterable[Shard],
        stage: str | None = None,
        total: int = 0,
    ) -> Iterator[Result]:
        """Yield `work(shared, shard)` in order, like `map`, but for a stream of `total` shards (0 if unknown).

        This is the work that a cluster may take, so `work` is a module's function and all values can be pickled.
        """
        with self.stage(stage, total) as advance:
            task = partial(work, shared)
            if self.cluster is not None:
                results = self._on_workers(task, shards)
            else:
                results = self._on_threads(task, shards) if self.threads > 1 else map(task, shards)
            for result in results:
                advance(1)
                yield result

    def attempt(
        self,
        work: Callable[[Shared, Shard], Result],
        shared: Shared,
        shards: Sequence[Shard],
        stage: str | None = None,
    ) -> Iterator[tuple[int, Result | Exception]]:
        """Like `spread`, for long jobs that may fail one by one: yield each one's index and outcome as it ends."""
        with self.stage(stage, len(shards)) as advance:
            task = partial(work, shared)
            if self.cluster is not None:
                outcomes = self.workers.outcomes(task, shards, in_order=False)
            else:
                outcomes = self._attempt_on_threads(task, shards)
            for outcome in outcomes:
                advance(1)
                yield outcome

    def together(self, *jobs: Callable[[], Result], stage: str | None = None) -> list[Result]:
        """Run independent jobs side by side."""
        return list(self.map(lambda job: job(), jobs, stage))

    def _on_workers(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        for _, outcome in self.workers.outcomes(work, shards, in_order=True):
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome

    def _on_threads(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        with self._pool() as pool:
            for shard in shards:
                pending.append(pool.submit(work, shard))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()

    def _attempt_on_threads(
        self, work: Callable[[Shard], Result], shards: Sequence[Shard]
    ) -> Iterator[tuple[int, Result | Exception]]:
        def outcome(index: int) -> tuple[int, Result | Exception]:
            try:
                return index, work(shards[index])
            except Exception as error:
                traceback.clear_frames(error.__traceback__)  # Or the error would keep its job's memory.
                return index, error

        with self._pool() as pool:
            for future in as_completed(pool.submit(outcome, index) for index in range(len(shards))):
                yield future.result()

    @contextmanager
    def _pool(self) -> Iterator[ThreadPoolExecutor]:
        """After a failure the running shards are waited for, but not after Ctrl-C or when the caller has left."""
        pool = ThreadPoolExecutor(self.threads)
        try:
            yield pool
        except (Exception, KeyboardInterrupt) as error:
            self._cancelled.set()
            pool.shutdown(wait=isinstance(error, Exception), cancel_futures=True)
            raise
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
