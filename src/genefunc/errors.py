"""Errors that a user can mend, which are shown without a traceback."""

from collections.abc import Iterable
from pathlib import Path


class GenefuncError(Exception):
    """A problem whose message tells the user what to do."""


class InputError(GenefuncError):
    """A fault in a user's file."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = path, cause, line

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}, line {self.line}"
        return f"{place}: {self.cause}"


class InputErrors(GenefuncError):
    """Every fault of a study, so that all can be mended in one go."""

    def __init__(self, errors: Iterable[GenefuncError]) -> None:
        self.errors = list(errors)
        super().__init__(self.errors)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))
