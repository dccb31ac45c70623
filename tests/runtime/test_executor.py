import subprocess
import sys
import threading
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annoport.runtime import AnnoportError, Progress, Runtime, shard_ranges
from annoport.runtime.arrays import group_sums, offsets_of, take_groups

LENGTHS = st.lists(st.integers(0, 9), max_size=30)


@given(LENGTHS, st.integers(1, 20))
def test_shards_cover_each_group_once(lengths, size):
    shards = shard_ranges(offsets_of(lengths), size)
    assert list(chain.from_iterable(range(*shard) for shard in shards)) == list(range(len(lengths)))
    assert all(sum(lengths[start:stop]) < size + 9 for start, stop in shards)


@given(LENGTHS, st.randoms(use_true_random=False))
def test_offset_arithmetic_agrees_with_lists(lengths, rng):
    offsets = offsets_of(lengths)
    groups = [list(range(offsets[group], offsets[group + 1])) for group in range(len(lengths))]
    chosen = rng.choices(range(len(groups)), k=5) if groups else []
    items, taken = take_groups(offsets, np.array(chosen, int))
    assert [items[taken[i] : taken[i + 1]].tolist() for i in range(len(chosen))] == [groups[g] for g in chosen]
    assert group_sums(np.arange(offsets[-1]), offsets).tolist() == list(map(sum, groups))


def test_results_keep_their_order_when_shards_finish_out_of_it():
    second_done = threading.Event()

    def work(shard):
        assert shard > 0 or second_done.wait(30)
        second_done.set()
        return shard

    assert list(Runtime(threads=3).map(work, range(20))) == list(range(20))


@pytest.mark.parametrize("threads", [1, 2])
def test_a_failure_stops_the_work_and_ends_the_stage(threads):
    events, started = [], []

    class Listener(Progress):
        def advance(self, stage, steps):
            events.append(steps)

        def finish(self, stage):
            events.append(stage)

    def work(shard):
        started.append(shard)
        return 1 / (shard - 2)

    with pytest.raises(ZeroDivisionError):
        list(Runtime(threads, progress=Listener()).map(work, range(1000), "dividing"))
    assert events == [1, 1, "dividing"]
    assert len(started) < 10


def test_random_numbers_depend_on_seed_and_purpose_alone():
    def draw(seed, purpose, threads=1):
        return Runtime(threads, seed).random(purpose).random()

    assert draw(0, "a") == draw(0, "a", threads=4)
    assert len({draw(0, "a"), draw(1, "a"), draw(0, "b")}) == 3


@pytest.mark.parametrize("options", [{"threads": 0}, {"seed": -1}])
def test_impossible_options_are_refused(options):
    with pytest.raises(AnnoportError, match="must be"):
        Runtime(**options)


def test_blas_has_one_thread_only_while_a_runtime_lives():
    script = """
import numpy, threadpoolctl
from annoport.runtime import Runtime
def show(): print(*{library["num_threads"] for library in threadpoolctl.threadpool_info()})
threadpoolctl.threadpool_limits(2)
first, second = Runtime(), Runtime()
del first
show()
del second
show()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["1", "2"]


def test_ctrl_c_does_not_wait_for_running_shards():
    released, finished = threading.Event(), []

    def shards():
        yield 0
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(Runtime(2).spread(lambda _, shard: finished.append(released.wait(30)), None, shards()))
    assert not finished
    released.set()
