"""What can be wrong with a user's input, and how it is worded."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warn"]


class PlaylensError(Exception):
    """A failure that the user can act on, shown as a message with no traceback."""


@dataclass(frozen=True)
class Problem:
    """One fault in one file. The cause never quotes what was said in a session, since it reaches logs."""

    path: Path
    cause: str
    line: int | None = None
    severity: Severity = "error"
    session_id: str | None = None  # for a row of a study-wide table: the session that it is about

    def __str__(self) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.cause}"


class InputError(PlaylensError, ValueError):
    """A file that cannot be used at all. Trying again will not help until it changes."""

    def __init__(self, path: Path | str, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.problem = Problem(Path(path), cause, line)

    def __str__(self) -> str:
        return str(self.problem)
