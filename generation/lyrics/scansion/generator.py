"""Both models under the shared search: the drafts of one line."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial

import numpy as np
import torch

from generation.language import get_language
from generation.language.mandarin import pronounce, simplified
from generation.lyrics.costs import word_costs
from generation.lyrics.graph import Floats
from generation.lyrics.rhymes import Rhymes
from generation.lyrics.scansion.asks import COMMA, MARKS, Ask
from generation.lyrics.scansion.bert import Alphabet
from generation.lyrics.scansion.melody import m_scansion
from generation.lyrics.scansion.model import Model
from generation.lyrics.scansion.prosody import Prosody
from generation.lyrics.scansion.seams import blurs_target
from generation.lyrics.scansion.topic import Topic
from generation.lyrics.search import Draft, Goal, Lexicon, Scorer, Trie, Unit, search
from generation.lyrics.tree import Tree
from generation.lyrics.writer import LineRequest

_MANDARIN = get_language("zh")
_BEAM_WIDTH = 32
_MARGIN = 10.0  # nats
_BRANCHING = 14  # half of the likeliest words go against the melody
_LINES_REMEMBERED = 3
_SHORTEST_CLAUSE = 2
_VARIETY = 0.5


@dataclass(frozen=True)
class Mix:
    heights: int = 5  # 0 for no scansion
    mbart: float = 0.15  # its share of each log-probability; BERT has the rest
    violation: float = 3.5  # nats for each step of the tones against the melody


DEFAULT_MIX = Mix()


class LineSearch:
    def __init__(self, model: Model, request: LineRequest, mix: Mix) -> None:
        self._model, self._request, self._mix = model, request, mix
        self._prosody = Prosody(request.phrase, mix.violation, request.brief.readings)
        scansion = m_scansion(self._prosody.pitches, mix.heights) if mix.heights else ()
        ask = Ask(simplified(request.keyword), len(request.phrase.slots), mix.heights, scansion)
        self.topic = _topic_of(request.brief.title, request.brief.targets)
        self._asks = self._goals(ask)
        self.width = _BEAM_WIDTH * min(request.effort, 2)

        alphabet, title = model.alphabet, simplified(request.brief.heading)
        self._tree, self._song, before = Tree(model.proposer), alphabet.framed(title), ""
        for line in request.earlier[-_LINES_REMEMBERED:]:
            before = _as_trained(line.text)
            self._song += alphabet.line(simplified(line.keyword), before)
        self._song += alphabet.line(ask.keyword, "")
        self._encoded = model.translator.encode([(title, before, ask)])

    def drafts(self) -> list[Draft]:
        margin = _MARGIN * self._request.effort
        return search(self._next_tokens, list(self._asks), self.width, margin)

    def with_marks(self, drafts: Sequence[Draft]) -> list[tuple[str, float]]:
        """Each as a sentence, with the log-probability that it ends there."""
        rows = self._rows(drafts)[:, self._model.alphabet.encode(MARKS)]
        texts = ("".join(unit.text for unit in draft.units) for draft in drafts)
        return [
            (text + MARKS[row.argmax()], float(np.logaddexp.reduce(row)))
            for text, row in zip(texts, rows, strict=True)
        ]

    def _goals(self, ask: Ask) -> dict[Goal, Ask]:
        request, brief, alphabet = self._request, self._request.brief, self._model.alphabet
        # Through `self`, a goal would make a cycle that keeps the models' large cache alive.
        prosody, topic = self._prosody, self.topic
        of_the_word = word_costs(request, variety=_VARIETY)

        @cache
        def rhyme_of(word: str) -> str:
            return _MANDARIN.rhyme(next(pronounce([word], brief.readings)).sounds)

        def cost(rhyme: str, before: tuple[Unit, ...], unit: Unit) -> float:
            sung = sum(other.syllables for other in before) + unit.syllables
            if unit.text == COMMA and not _SHORTEST_CLAUSE <= sung <= ask.size - _SHORTEST_CLAUSE:
                return math.inf
            if rhyme and sung == ask.size and rhyme_of(unit.text) != rhyme:
                return math.inf
            if before and blurs_target(before[-1].text, unit.text, ask.keyword):
                return math.inf
            return of_the_word(before, unit) + prosody.cost(before, unit) + topic.strays(unit.text)

        free = Goal(
            syllables=ask.size,
            words=_vocabulary(alphabet, brief.level, brief.known_words),
            target=_lexicon(alphabet, [ask.keyword], may_all_end=True) if ask.keyword else None,
            cost=partial(cost, ""),
            target_starts=range(ask.size),
            branching=_BRANCHING,
        )
        rhyming = {
            replace(free, cost=partial(cost, rhyme), rhymes=True, cue=(number,)): replace(
                ask, rhyme=rhyme
            )
            for number, rhyme in enumerate(Rhymes(request).wanted)
        }
        return rhyming if rhyming and request.must_rhyme else {free: ask} | rhyming

    def _next_tokens(self, drafts: Sequence[Draft]) -> list[Scorer]:
        return [row.take for row in self._rows(drafts)]

    def _rows(self, drafts: Sequence[Draft]) -> Floats:
        """The two models' log-probabilities of each sign, mixed."""
        alphabet, share = self._model.alphabet, self._mix.mbart
        lines = [(self._asks[draft.goal], self._text(draft)) for draft in drafts]
        rows = np.zeros((len(drafts), len(alphabet.signs)), dtype=np.float32)
        if share < 1:
            texts = [(*self._song, *alphabet.pieces(x), alphabet.mask(ask, x)) for ask, x in lines]
            rows += (1 - share) * self._tree.next_tokens(texts)
        if share > 0:
            translator, ends = self._model.translator, [len(line) for _, line in lines]
            hidden = translator.decode(self._encoded, lines)[torch.arange(len(lines)), ends]
            rows += share * translator.log_probabilities(hidden).numpy()[:, self._model.mbart_ids]
        return rows

    def _text(self, draft: Draft) -> str:
        """A target's rare character has no token, so whole words are spelt from their units."""
        whole = "".join(unit.text for unit in draft.units)
        signs = self._model.alphabet.signs
        return whole + "".join(signs[token] for token in draft.tokens[len(whole) :])


def _as_trained(line: str) -> str:
    """A line that a teacher typed may have other punctuation, or none."""
    clauses = re.findall(r"\w+", simplified(line))
    return COMMA.join(clauses) + (line[-1] if line[-1] in MARKS else MARKS[0])


@lru_cache(4)
def _topic_of(title: str, targets: tuple[str, ...]) -> Topic:
    return Topic(simplified(title), tuple(map(simplified, targets)))


@lru_cache(8)
def _vocabulary(alphabet: Alphabet, level: str, known: tuple[str, ...]) -> Lexicon:
    words = [word for word in _MANDARIN.vocabulary(level, known) if all(alphabet.encode(word))]
    lexicon = _lexicon(alphabet, words)
    lexicon.later.add(Unit(COMMA, alphabet.encode(COMMA), syllables=0))
    return lexicon


def _lexicon(alphabet: Alphabet, words: Iterable[str], may_all_end: bool = False) -> Lexicon:
    trie = Trie()
    for word in words:
        can_end = may_all_end or _MANDARIN.can_end_line(word)
        trie.add(Unit(word, alphabet.encode(word), _MANDARIN.length(word), can_end))
    return Lexicon(trie, trie)
