"""What long work tells its caller."""

from collections.abc import Callable
from dataclasses import dataclass

from generation.song import Line


@dataclass(frozen=True)
class Status:
    message: str


@dataclass(frozen=True)
class LineWritten:
    index: int
    line_count: int
    line: Line


Report = Callable[[Status | LineWritten], None]


def silent(_: Status | LineWritten) -> None:
    """A report that goes nowhere."""
