"""The errors that a user can mend. Anything else that escapes is a bug."""


class AnnoportError(Exception):
    """Work failed; the message says what was found and what to do."""


class InputError(AnnoportError):
    """An input is wrong at a known place."""

    def __init__(self, where: object, problem: str, line: int | None = None) -> None:
        super().__init__(where, problem, line)
        self.where, self.problem, self.line = str(where), problem, line

    def __str__(self) -> str:
        return f"{self.where}, line {self.line}: {self.problem}" if self.line else f"{self.where}: {self.problem}"


def excerpt(text: str, length: int = 40) -> str:
    """Quote a user's text in a message, with control characters escaped."""
    return repr(text if len(text) <= length else text[:length] + "…")
