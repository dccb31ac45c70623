"""Progress on standard error: bars on a terminal, a line for each long stage elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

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
        self._tasks[stage] = self.display.add_task(stage, total=total or None)

    def advance(self, stage: str, steps: int) -> None:
        if (task := self._tasks.get(stage)) is not None:
            self.display.advance(task, steps)

    def finish(self, stage: str) -> None:
        if (task := self._tasks.pop(stage, None)) is not None:
            self.display.remove_task(task)

    def note(self, message: str) -> None:
        self.display.console.print(message, markup=False, highlight=False, emoji=False, soft_wrap=True)


def _compile_notice(progress: Progress) -> AbstractContextManager[object]:
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        told = False

        def on_start(self, _: object) -> None:
            if not self.told:
                self.told = True
                progress.note(_COMPILING)

        def on_end(self, _: object) -> None:
            pass

    return event.install_listener("numba:compile", Notice())


@contextmanager
def shown_progress(quiet: bool, *, compiles: bool = True, prints: bool = False) -> Iterator[Progress]:
    """The listener for a command's work.

    Work that `compiles` no kernels need not wait for Numba to load. Work that `prints` its results as they come gets
    no bars on the same terminal; other results are printed after the block, when the bars are gone.
    """
    has_room = sys.stderr.isatty() and not (prints and sys.stdout.isatty())
    progress = Progress() if quiet else _Bars() if has_room else _Lines()
    with ExitStack() as stack:
        if isinstance(progress, _Bars):
            stack.enter_context(progress.display)
        if compiles and not quiet:
            stack.enter_context(_compile_notice(progress))
        yield progress
