"""KeYric: a skeleton of keywords, then each line through guider, generator and judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from generation.brief import Brief
from generation.language.tagger import tag
from generation.lyrics.keyric.generator import LineSearch
from generation.lyrics.keyric.model import MODEL, WEIGHTS, Model, load_model
from generation.lyrics.keyric.outline import outline
from generation.lyrics.search import finalists
from generation.lyrics.writer import LineRequest, Proposal
from generation.music.tune import Phrase
from generation.progress import Report

_ENDING_WEIGHT = 1.5
# In nats.
_WRONG_PART_OF_SPEECH = 12.0
_FILLER = 4.0
_FILLERS = frozenset(("too", "there", "here", "now"))  # they can end any line, and rhyme easily


@dataclass(frozen=True)
class Weights:
    """Of each of the judge's findings, beside the generator's log-probability."""

    inverse: float = 0.4
    sound: float = 12.0
    telling: float = 4.0


@dataclass(frozen=True)
class EnglishWriter:
    model: Model
    weights: Weights = Weights()
    rhyme_nats: float = 10.0

    def outline(
        self,
        brief: Brief,
        phrases: Sequence[Phrase],
        keywords: Sequence[str],
        echoes: Sequence[int],
    ) -> Sequence[str]:
        return outline(brief, phrases, keywords, echoes)

    def propose(self, request: LineRequest) -> list[Proposal]:
        search = LineSearch(self.model, request)
        drafts = finalists(search.drafts(), search.width // 2)
        if not drafts:
            return []
        proposals = [
            Proposal(text, draft.score + _ENDING_WEIGHT * ending - _flaws(text, request))
            for draft, (text, ending) in zip(drafts, search.with_marks(drafts), strict=True)
        ]
        if self.model.judge is None:
            return proposals
        texts = [proposal.text for proposal in proposals]
        verdicts = self.model.judge.verdicts(texts, search.cue, search.title)
        return [
            Proposal(
                proposal.text,
                proposal.score
                + self.weights.inverse * verdict.inverse
                + self.weights.sound * math.log(verdict.sound + 1e-6)
                + self.weights.telling * verdict.telling,
                verdict.sound if self.weights.sound else 1.0,
            )
            for proposal, verdict in zip(proposals, verdicts, strict=True)
        ]


def _flaws(line: str, request: LineRequest) -> float:
    """A wrong part of speech is a cost and no rule, since the tagger errs too.

    A phrase has no one tag, so only the prompt gives its part of speech.
    """
    words, wanted = tag(line), request.brief.sense(request.target).part_of_speech
    forms = [form.lower() for form in request.brief.forms(request.target)] if wanted else []
    parts = [word.part_of_speech for word in words if word.text.lower() in forms]
    is_misused = bool(parts) and wanted not in parts
    return _WRONG_PART_OF_SPEECH * is_misused + _FILLER * (words[-2].text in _FILLERS)


@cache
def _loaded(folder: Path, weights: Path) -> EnglishWriter:
    return EnglishWriter(load_model(folder, weights))


def load(report: Report) -> EnglishWriter:
    return _loaded(MODEL.folder(report), WEIGHTS.folder)
