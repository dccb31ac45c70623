import random
import sqlite3
from contextlib import closing

import pytest
from full_disk import full_disk

from annoport.runtime import InputError
from annoport.runtime.disk_cache import DiskCache

ENTRIES = {bytes([number]): bytes([number]) * 900 for number in range(30)}


def cache_in(folder, most_bytes=None):
    return DiskCache(folder / "cache", "results", "name another", most_bytes)


def test_a_full_cache_drops_its_oldest_entries(tmp_path):
    cache = cache_in(tmp_path, 100_000)
    for key in ENTRIES:
        cache.add({key: key * 10_000})
    kept = list(cache.find(ENTRIES))
    assert 4 < len(kept) < 10 and kept == list(ENTRIES)[-len(kept) :]


@pytest.mark.parametrize("most_bytes", [None, 10**6])
def test_damage_is_never_trusted_and_never_lasts(tmp_path, most_bytes):
    (cache := cache_in(tmp_path, most_bytes)).add(ENTRIES)
    data, chance = cache.path.read_bytes(), random.Random(0)
    for trial in range(60):
        place, size = chance.randrange(100, len(data)), chance.choice([1, 40, 5000])
        cache.path.write_bytes(data[:place] + (chance.randbytes(size) + data[place + size :]) * bool(trial % 4))
        assert cache.find(ENTRIES).items() <= ENTRIES.items()
        cache.add(ENTRIES)
        cache.add(ENTRIES)
        assert len(cache.find(ENTRIES)) > len(ENTRIES) / 2
    assert (tmp_path / "cache.damaged").exists() == (most_bytes is None)


def test_a_full_disk_stops_only_work_that_is_worth_keeping(tmp_path):
    cache_in(tmp_path).add({b"old": b"kept"})
    with full_disk(1000):
        cache_in(tmp_path, 10**6).add(ENTRIES)
        with pytest.raises(InputError, match="cannot hold results"):
            cache_in(tmp_path).add(ENTRIES)
    assert cache_in(tmp_path).find([b"old", *ENTRIES]) == {b"old": b"kept"}


def test_a_newer_cache_is_left_alone(tmp_path):
    (cache := cache_in(tmp_path)).add(ENTRIES)
    with closing(sqlite3.connect(cache.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer annoport"):
        cache.find(ENTRIES)
