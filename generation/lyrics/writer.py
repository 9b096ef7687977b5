"""The one interface behind which a language's writer lives."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from generation.brief import Brief
from generation.music.tune import Phrase
from generation.progress import Report
from generation.song import Line

# Named, not imported: the writers bring in torch, which the web process must not load.
_WRITERS = {"en": "generation.lyrics.keyric.writer", "zh": "generation.lyrics.scansion.writer"}


@dataclass(frozen=True)
class LineRequest:
    brief: Brief
    phrase: Phrase
    keyword: str
    earlier: Sequence[Line]
    effort: int = 1  # raised when a search finds nothing usable


@dataclass(frozen=True)
class Proposal:
    text: str
    score: float  # in nats, comparable within one request


class Writer(Protocol):
    def propose(self, request: LineRequest) -> list[Proposal]:
        """Lines that hold the keyword and have a syllable for each slot of the phrase."""


def load_writer(language_code: str, report: Report) -> Writer:
    writer: Writer = import_module(_WRITERS[language_code]).load(report)
    return writer
