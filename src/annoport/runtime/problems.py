"""Where readers report what is wrong with a sentence or row that the rest of the file can do without."""

from .errors import InputError

MAX_PROBLEMS = 500_000


class Problems:
    """Stops at the first problem or, if `lenient`, lists them all while the reader skips what they concern.

    Bytes of another encoding stop even a lenient reader, unless it is to list `bad_bytes` too.
    """

    def __init__(self, lenient: bool = False, *, bad_bytes: bool = False) -> None:
        self.lenient, self.bad_bytes = lenient, bad_bytes
        self.found: list[InputError] = []
        self.notes: list[str] = []

    def report(self, error: InputError) -> None:
        if not self.lenient:
            raise error
        if len(self.found) >= MAX_PROBLEMS:
            raise InputError(error.where, f"has more than {MAX_PROBLEMS:,} problems; is the format right?")
        # A copy, since an error that was raised keeps the reader's variables alive.
        self.found.append(InputError(error.where, error.problem, error.line))

    def note(self, message: str) -> None:
        """Say what a reader assumed, in a sentence that names the file."""
        self.notes.append(message)
