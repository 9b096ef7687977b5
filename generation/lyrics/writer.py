"""The one interface behind which a language's writer lives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Protocol

from generation.brief import Brief
from generation.music.tune import Phrase
from generation.progress import Report
from generation.song import Line

# Named, not imported: the writers bring in torch, which the web process must not load.
_WRITERS = {"en": "generation.lyrics.keyric.writer", "zh": "generation.lyrics.scansion.writer"}
MOST_EFFORT = 3


@dataclass(frozen=True)
class LineRequest:
    brief: Brief
    phrase: Phrase
    keyword: str  # a target, which the line must hold; or another word, which only suggests it
    index: int
    locked: Mapping[int, Line]  # the song's other lines, as far as they are known
    effort: int = 1  # raised, up to MOST_EFFORT, when a search finds nothing good
    must_rhyme: bool = False  # for a search that follows one whose best line did not

    @property
    def target(self) -> str:
        return self.keyword if self.keyword in self.brief.targets else ""

    @property
    def earlier(self) -> list[Line]:
        return [self.locked[index] for index in range(self.index) if index in self.locked]


@dataclass(frozen=True)
class Proposal:
    text: str
    score: float  # in nats, comparable within one line of a song
    soundness: float = 1.0  # the chance that a teacher would use it, if the writer can tell


class Writer(Protocol):
    @property
    def rhyme_nats(self) -> float:
        """What a rhyme is worth, beside this writer's scores."""

    def outline(
        self,
        brief: Brief,
        phrases: Sequence[Phrase],
        keywords: Sequence[str],
        echoes: Sequence[int],
    ) -> Sequence[str]:
        """Improves on `choose_keywords`. Phrases and keywords are those of the distinct lines."""

    def propose(self, request: LineRequest) -> list[Proposal]:
        """Lines that hold the target and have a syllable for each slot of the phrase."""


def load_writer(language_code: str, report: Report) -> Writer:
    writer: Writer = import_module(_WRITERS[language_code]).load(report)
    return writer
