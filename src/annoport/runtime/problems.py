"""Where readers report what is wrong with a sentence or row that the rest of the file can do without."""

from .errors import InputError


class Problems:
    """Stops at the first problem or, if `lenient`, lists them all while the reader skips what they concern."""

    def __init__(self, lenient: bool = False) -> None:
        self.lenient = lenient
        self.found: list[InputError] = []

    def report(self, error: InputError) -> None:
        if not self.lenient:
            raise error
        self.found.append(error)
