import os
import runpy
import sys

import pytest
from full_disk import full_disk

SOURCE = "from annoport.runtime.kernels import kernel\n@kernel\ndef added(number):\n    return number + {}\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The result of a kernel that is defined afresh, and whether it came from the cache."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    monkeypatch.setitem(sys.modules, "example", sys.modules[__name__])

    def run(step):
        (file := tmp_path / "example.py").write_text(SOURCE.format(step))
        os.utime(file, (step, step))
        added = runpy.run_path(file, run_name="example")["added"]
        return added(1), bool(added.stats.cache_hits)

    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_compiled_again(run, tmp_path, suffix):
    assert [run(1), run(1)] == [(2, False), (2, True)]
    [file] = tmp_path.rglob(f"*.{suffix}")
    data = file.read_bytes()
    for damaged in b"", data[:-40], data[: len(data) // 2] + b"\xff" * 8 + data[len(data) // 2 + 8 :]:
        file.write_bytes(damaged)
        assert [run(1), run(1)] == [(2, False), (2, True)]


def test_a_full_disk_neither_fails_nor_leaves_older_code_in_use(run, tmp_path):
    run(1)
    [index], [code] = tmp_path.rglob("*.nbi"), tmp_path.rglob("*.nbc")
    with full_disk((index.stat().st_size + code.stat().st_size) // 2):
        assert run(2) == (3, False)
    assert run(2) == (3, False)
    assert sorted(index.parent.iterdir()) == sorted([index, code])
