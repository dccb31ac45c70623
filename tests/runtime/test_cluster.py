import os
import socket
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
from cluster_support import Counted, echo, obey

from annoport.runtime import AnnoportError, InputError, Progress, Runtime

psutil = pytest.importorskip("psutil")


def test_values_come_back_as_they_were_in_order_and_shared_is_unpacked_once(client, tmp_path):
    shards = [[number, (len, "key")] for number in range(30)]
    with Runtime(cluster=client) as runtime:
        assert list(runtime.spread(echo, Counted(tmp_path), iter(shards))) == shards
        assert list(runtime.spread(echo, None, [])) == []
        assert next(runtime.spread(echo, None, [np.zeros(10**5)])).flags.writeable
    assert [file.read_text() for file in tmp_path.iterdir()] == ["x", "x"]


def test_only_a_few_shards_are_taken_ahead(client):
    shards = count()
    with Runtime(cluster=client) as runtime:
        assert list(islice(runtime.spread(echo, None, shards), 5)) == list(range(5))
    assert next(shards) <= 5 + 8


def test_an_error_arrives_as_itself_and_in_its_turn(client):
    with Runtime(cluster=client) as runtime:
        results = runtime.spread(obey, None, [0, 1, "fail", 3])
        assert list(islice(results, 2)) == [0, 1]
        with pytest.raises(InputError, match=r"a\.txt, line 3: is wrong"):
            next(results)


def test_a_dead_workers_shards_are_done_again(client, tmp_path):
    shards = [*range(5), "die once", *range(20)]
    with Runtime(cluster=client) as runtime:
        assert list(runtime.spread(obey, tmp_path, shards)) == shards
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize("on_workers", [False, True])
def test_attempts_fail_one_by_one_and_do_not_wait_for_a_slow_first(request, on_workers, tmp_path):
    orders = ["wait", "fail", *range(20), "signal"]
    with Runtime(2, cluster=request.getfixturevalue("client") if on_workers else None) as runtime:
        outcomes = dict(runtime.attempt(obey, tmp_path, orders))
    assert isinstance(outcomes.pop(1), InputError)
    assert outcomes == {index: order for index, order in enumerate(orders) if order != "fail"}


def test_an_attempt_that_always_kills_its_worker_stops_no_other(client, tmp_path):
    with Runtime(cluster=client) as runtime:
        outcomes = dict(runtime.attempt(obey, tmp_path, ["die", 1, 2, 3]))
    assert "a worker died" in str(outcomes.pop(0))
    assert outcomes == {1: 1, 2: 2, 3: 3}


def test_a_scheduler_is_reached_by_address_and_late_workers_are_used_if_their_version_is_ours(tmp_path):
    from distributed import LocalCluster

    (info := tmp_path / "annoport-0.0.1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: annoport\nVersion: 0.0.1\n")
    workers = []

    class Starter(Progress):
        def start(self, stage, total):
            command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny", "--no-dashboard"]
            command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--local-directory", tmp_path]
            path = os.pathsep.join([str(tmp_path)] * (stage == "old") + sys.path)
            workers.append(subprocess.Popen(command, env=os.environ | {"PYTHONPATH": path}, stderr=subprocess.DEVNULL))

    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=quiet) as cluster:
        address = cluster.scheduler_address
        try:
            with Runtime(progress=Starter(), cluster=address) as runtime:
                assert list(runtime.spread(echo, None, range(3), "ours")) == [0, 1, 2]
                with pytest.raises(AnnoportError, match=r"has annoport 0\.0\.1; install annoport"):
                    sum(runtime.spread(echo, None, count(), "old"))
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_local_cluster_is_silent_private_and_ends_with_an_unguarded_script(tmp_path):
    (tmp_path / "script.py").write_text(
        "import operator, psutil\n"
        "from annoport.runtime import Runtime\n"
        "with Runtime(1, cluster='local') as runtime:\n"
        "    print(*runtime.spread(operator.add, 1, [1, 2]))\n"
        "    children = psutil.Process().children(recursive=True)\n"
        "    print(*{own.laddr.ip for child in children for own in child.net_connections()})\n"
        "    print(runtime.workers.client.scheduler.address[:3])\n"
        "    print(*(child.pid for child in children if 'resource_tracker' not in str(child.cmdline())))\n"
    )
    run = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=False)
    *printed, processes = run.stdout.splitlines()
    assert (printed, run.stderr) == (["2 3", "127.0.0.1", "tls"], "")
    left = [own for own in psutil.process_iter(["status"]) if str(own.pid) in processes.split()]
    assert all(own.info["status"] == psutil.STATUS_ZOMBIE for own in psutil.wait_procs(left, timeout=0.5)[1])


def test_a_cluster_that_cannot_be_had_is_explained(monkeypatch):
    monkeypatch.setattr("annoport.runtime.cluster._CONNECT_SECONDS", 0.2)
    with pytest.raises(AnnoportError, match="names no Dask scheduler"):
        Runtime(cluster="lokal").__enter__()
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(AnnoportError, match="no Dask scheduler answers"):
            Runtime(cluster=f"127.0.0.1:{deaf.getsockname()[1]}").__enter__()
    monkeypatch.delitem(sys.modules, "annoport.runtime.cluster")
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(AnnoportError, match=r"annoport\[cluster\]"):
        Runtime(cluster="local").__enter__()
