"""Parallel work as a function over fixed shards, gathered in a fixed order.

Shards never depend on the number of threads, so results do not either.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np

from .arrays import Ints
from .errors import AnnoportError
from .progress import Progress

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
    """The threads, seed and progress listener of one job."""

    def __init__(self, threads: int | None = None, seed: int = 0, progress: Progress | None = None) -> None:
        if threads is not None and threads < 1:
            raise AnnoportError(f"threads must be at least 1, not {threads}")
        if seed < 0:
            raise AnnoportError(f"the seed must be 0 or more, not {seed}")
        self.threads = threads or available_cores()
        self.seed = seed
        self.progress = progress or Progress()
        self._cancelled = threading.Event()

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
            for result in self._on_threads(task, shards) if self.threads > 1 else map(task, shards):
                advance(1)
                yield result

    def together(self, *jobs: Callable[[], Result], stage: str | None = None) -> list[Result]:
        """Run independent jobs side by side."""
        return list(self.map(lambda job: job(), jobs, stage))

    def _on_threads(self, work: Callable[[Shard], Result], shards: Iterable[Shard]) -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        pool = ThreadPoolExecutor(self.threads)
        try:
            for shard in shards:
                pending.append(pool.submit(work, shard))
                if len(pending) > 2 * self.threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        except (Exception, KeyboardInterrupt):
            self._cancelled.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)
