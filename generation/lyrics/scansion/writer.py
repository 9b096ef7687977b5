"""Scansion-mBART: each line from its melody's scansion, through mBART, BERT and a judge."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from generation.brief import Brief
from generation.language.mandarin import simplified, traditional
from generation.lyrics.placing import place_targets
from generation.lyrics.scansion.generator import DEFAULT_MIX, LineSearch, Mix
from generation.lyrics.scansion.model import MBART, MODEL, WEIGHTS, Model, load_model
from generation.lyrics.search import finalists
from generation.lyrics.writer import LineRequest, Proposal
from generation.music.tune import Phrase
from generation.progress import Report

_ENDING_WEIGHT = 1.5
# In nats.
_PARTICLE = 1.5
_PARTICLES = frozenset("啊呀啦哦吧呢嘛了")  # they can fill any line's last note
_SOUND = 5.0  # for each unit of the log-odds
_TELLING = 3.0
_ON_TOPIC = 2.5
_WITH_UNTRAINED_BERT = Mix(mbart=0.7)


@dataclass(frozen=True)
class MandarinWriter:
    model: Model
    mix: Mix = DEFAULT_MIX
    rhyme_nats: float = 3.0

    def outline(
        self,
        brief: Brief,
        phrases: Sequence[Phrase],
        keywords: Sequence[str],
        echoes: Sequence[int],
    ) -> Sequence[str]:
        return place_targets(brief, phrases, keywords, echoes)

    def propose(self, request: LineRequest) -> list[Proposal]:
        search = LineSearch(self.model, request, self.mix)
        drafts = finalists(search.drafts(), search.width * 5 // 4)
        if not drafts:
            return []
        ended = search.with_marks(drafts)
        texts, judge = [text for text, _ in ended], self.model.judge
        verdicts = judge.verdicts(texts) if judge else [(1.0, 0.0)] * len(texts)
        return [
            Proposal(
                in_their_script([*(unit.text for unit in draft.units), text[-1]], request),
                draft.score
                + _ENDING_WEIGHT * ending
                - _PARTICLE * (draft.units[-1].text in _PARTICLES)
                + _ON_TOPIC * max(search.topic.belonging(unit.text) for unit in draft.units)
                + _SOUND * math.log((sound + 1e-6) / (1 - sound + 1e-6))
                + _TELLING * telling,
                sound,
            )
            for draft, (text, ending), (sound, telling) in zip(drafts, ended, verdicts, strict=True)
        ]


def in_their_script(words: Sequence[str], request: LineRequest) -> str:
    """That of the targets, or else of the title, with the keyword as the teacher wrote it."""
    targets = request.brief.targets
    telling = [target for target in targets if simplified(target) != traditional(target)]
    if all(simplified(typed) == typed for typed in telling or (*targets, request.brief.title)):
        return "".join(words)
    text, keyword = traditional("".join(words)), simplified(request.keyword)
    if keyword not in words:
        return text
    at = len("".join(words[: words.index(keyword)]))
    return text[:at] + request.keyword + text[at + len(keyword) :]


@cache
def _loaded(folder: Path, weights: Path, mbart: Path) -> MandarinWriter:
    model = load_model(folder, weights, mbart)
    return MandarinWriter(model, DEFAULT_MIX if model.judge else _WITH_UNTRAINED_BERT)


def load(report: Report) -> MandarinWriter:
    return _loaded(MODEL.folder(report), WEIGHTS.folder, MBART.folder)
