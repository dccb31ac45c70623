"""One local cluster for all tests, and work that misbehaves on it. Workers can import this module."""

import os
import signal
import time
from pathlib import Path

import pytest

from annoport.runtime import InputError, Progress, Runtime

_runtime = None


@pytest.fixture
def client(request):
    """The client of two worker processes, which are started once."""
    global _runtime
    pytest.importorskip("distributed")
    if _runtime is None:
        _runtime = Runtime(2, cluster="local").__enter__()
        request.config.add_cleanup(lambda: _runtime.__exit__(None))
    _runtime.workers.client.wait_for_workers(2, timeout=120)
    return _runtime.workers.client


class Killer(Progress):
    """Kills a worker process when a stage has done its first step."""

    def __init__(self, client, stage):
        self.stage, self.victims = stage, [next(iter(client.run(os.getpid).values()))]

    def advance(self, stage, steps):
        if stage.startswith(self.stage) and self.victims:
            os.kill(self.victims.pop(), signal.SIGKILL)


class Counted:
    """Leaves a file in a folder for each process that unpickles it, with a mark for each time."""

    def __init__(self, folder):
        self.folder = folder

    def __setstate__(self, state):
        self.folder = state["folder"]
        with Path(self.folder, str(os.getpid())).open("a") as file:
            file.write("x")


def echo(shared, shard):
    return shard


def obey(folder, order):
    """Do what the shard says, and give it back."""
    if order == "fail":
        raise InputError("a.txt", "is wrong", 3)
    if order == "die" or (order == "die once" and not (folder / "died").exists()):
        (folder / "died").touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if order == "signal":
        (folder / "signalled").touch()
    while order == "wait" and not (folder / "signalled").exists():
        time.sleep(0.01)
    return order
