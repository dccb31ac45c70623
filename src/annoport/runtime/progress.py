"""How the library tells a caller about its work without printing."""


class Progress:
    """Receives news of a job, from any thread. This base class stays silent; subclass it to show something."""

    def start(self, stage: str, total: int) -> None:
        """A stage of `total` steps begins, or of an unknown number if that is 0. Several may run at once."""

    def advance(self, stage: str, steps: int) -> None:
        """Some steps of a stage are done."""

    def finish(self, stage: str) -> None:
        """A stage has ended."""

    def note(self, message: str) -> None:
        """Something that the user should know."""
