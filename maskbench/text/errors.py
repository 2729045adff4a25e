"""The errors that users are shown, in one line and with status 2."""


class BadInput(ValueError):
    """A call, a file or a value that cannot be used."""

    def __init__(self, cause: object = "", line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause, self.line = str(cause), line


class ProblemError(BadInput):
    """A mistake in a problem's own code, which must never be taken for a solution's."""

    BLAME = " (this is a mistake in the problem)"

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(f"{place}: {cause}{self.BLAME}" if place else cause)

    @property
    def without_blame(self) -> str:
        """Return the message for a caller that knows of another cause."""
        return str(self).removesuffix(self.BLAME)


class NothingToTime(BadInput):
    """A mistake in a job: its inputs make every function raise, and an input that raises is never timed."""
