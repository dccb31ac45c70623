"""Progress on standard error: bars on a terminal, a line for each long stage elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from ..runtime import Progress

_COMPILING = "First run: compiling kernels, about a minute in all. Later runs start at once."


class _Lines(Progress):
    def __init__(self) -> None:
        self._started: dict[str, float] = {}

    def start(self, stage: str, total: int) -> None:
        self._started[stage] = time.monotonic()

    def finish(self, stage: str) -> None:
        seconds = time.monotonic() - self._started.pop(stage, time.monotonic())
        if seconds >= 1:
            self.note(f"{stage}: {seconds:.0f} s")

    def note(self, message: str) -> None:
        sys.stderr.write(message + "\n")


class _Bars(Progress):
    def __init__(self) -> None:
        from rich import console, progress

        self.display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        self._tasks: dict[str, progress.TaskID] = {}

    def start(self, stage: str, total: int) -> None:
        self.finish(stage)
        self._tasks[stage] = self.display.add_task(stage, total=total)

    def advance(self, stage: str, steps: int) -> None:
        if (task := self._tasks.get(stage)) is not None:
            self.display.advance(task, steps)

    def finish(self, stage: str) -> None:
        if (task := self._tasks.pop(stage, None)) is not None:
            self.display.remove_task(task)

    def note(self, message: str) -> None:
        self.display.console.print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def __init__(self, progress: Progress) -> None:
        self._progress, self._told = progress, False

    def on_start(self, _: object) -> None:
        if not self._told:
            self._told = True
            self._progress.note(_COMPILING)

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def shown_progress(quiet: bool) -> Iterator[Progress]:
    """The listener for a command's work. Print results after the block, when the bars are gone."""
    if quiet:
        yield Progress()
    elif sys.stderr.isatty():
        bars = _Bars()
        with bars.display, event.install_listener("numba:compile", _CompileNotice(bars)):
            yield bars
    else:
        lines = _Lines()
        with event.install_listener("numba:compile", _CompileNotice(lines)):
            yield lines
