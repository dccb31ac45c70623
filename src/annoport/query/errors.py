"""A request that is wrong, and one that takes too long."""

import time

from ..drawing.lettering import printable, terminal_width
from ..runtime import AnnoportError, InputError

_SHOWN = 70  # Characters on each side of the place of an error.


class RequestError(InputError):
    """A request or grouping key is wrong at `line` and `column`, which count from one."""

    def __init__(self, where: str, problem: str, text: str, position: int) -> None:
        super().__init__(where, problem, text.count("\n", 0, position) + 1)
        self.args = where, problem, text, position
        self._before, self._after = text[:position].rpartition("\n")[2], text[position:].partition("\n")[0].rstrip()
        self.column = len(self._before) + 1

    def __str__(self) -> str:
        before, after = (printable(part.replace("\t", " ")) for part in (self._before[-_SHOWN:], self._after[:_SHOWN]))
        place = f"{self.where}, line {self.line}, column {self.column}"
        return f"{place}: {self.problem}\n  {before}{after}\n  {' ' * terminal_width(before)}^"


class TimeLimitError(AnnoportError):
    """A search was stopped. It gives no results, since a part of them could pass for the whole."""


class Deadline:
    def __init__(self, seconds: float | None) -> None:
        self._seconds, self._start = seconds, time.monotonic()
        self.reached = ""  # How far the search has come, for the message.

    def left(self) -> float | None:
        """The seconds that remain, if there is a limit."""
        if self._seconds is None:
            return None
        left = self._seconds - (time.monotonic() - self._start)
        if left <= 0:
            raise self.error(f"{self.reached}; join its nodes by edges, give them features, or raise the limit")
        return left

    def error(self, cause: str) -> TimeLimitError:
        return TimeLimitError(f"the search stopped at its time limit of {self._seconds:g} s{cause}")
