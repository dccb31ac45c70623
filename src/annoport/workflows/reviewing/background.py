"""Retraining in a process of its own. On a thread, it would hold up every save while it had the interpreter."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from ...runtime import AnnoportError, Progress, Runtime
from ...runtime.leftovers import clear_up
from ...workspace import Workspace

_WORKER = f"from {__name__} import work; work()"
_NEWS = "annoport news: "  # Tells our lines from whatever a library prints.
_PATIENCE = 0.3  # Seconds.


class Order(NamedTuple):
    path: str
    encoding: str
    threads: int | None
    seed: int


class Retrainer:
    def __init__(self, order: Order, when_done: Callable[[], None]) -> None:
        self._order, self._when_done = order, when_done
        self._process: subprocess.Popen[str] | None = None
        self._watcher: threading.Thread | None = None
        self.stage: str | None = None  # None unless it is running.
        self.error: str | None = None

    def start(self) -> None:
        if self.stage is None:
            # In a session of its own, Ctrl+C reaches only us. It ends when we close its input, or die.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _WORKER, json.dumps(self._order)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                errors="replace",
                start_new_session=True,
            )
            self.stage, self.error = "Starting", None
            self._watcher = threading.Thread(target=self._watch, args=[self._process], daemon=True)
            self._watcher.start()

    def stop(self) -> None:
        if self._process and self._watcher:
            assert self._process.stdin
            self._process.stdin.close()  # So it can clear its temporary files away.
            self._watcher.join(_PATIENCE)
            self._process.kill()
            self._watcher.join()

    def _watch(self, process: "subprocess.Popen[str]") -> None:
        with process:
            for line in process.stdout or ():
                if told := line.partition(_NEWS)[2]:
                    news = json.loads(told)
                    self.stage, self.error = news.get("stage", self.stage), news.get("error")
            process.wait()
        try:
            if process.returncode:
                self.error = f"Retraining stopped with status {process.returncode}. Nothing has changed."
            elif not self.error:
                self._when_done()
        except AnnoportError as error:
            self.error = str(error)
        finally:
            self.stage = None


class _Reports(Progress):
    def start(self, stage: str, total: int) -> None:
        _send(stage=stage)


def _send(**news: str) -> None:
    with suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), f"{_NEWS}{json.dumps(news)}\n".encode())


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    clear_up()
    os._exit(1)


def work() -> None:
    """The retraining process."""
    from .retraining import retrain

    threading.Thread(target=_end_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    path, encoding, threads, seed = json.loads(sys.argv[1])
    try:
        retrain(Workspace(path, encoding=encoding), Runtime(threads, seed, _Reports()))
    except AnnoportError as error:
        _send(error=str(error))
