"""What makes one fitting line worse than another, in nats taken off its log-probability."""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

from generation.brief import Brief
from generation.language import get_language
from generation.lyrics.search import Unit
from generation.lyrics.writer import LineRequest
from generation.music.tune import Phrase

_WORD_AGAIN_IN_LINE = 3.0
_PAIR_AGAIN_IN_SONG = 1.2
_SAME_OPENING = 0.6
_SAME_ENDING = 4.0
_SEED_SPREAD = 0.35


def word_costs(
    request: LineRequest, clash: float = 0, variety: float = 1
) -> Callable[[tuple[Unit, ...], Unit], float]:
    """Models like to repeat themselves, so repeats cost; the seed tilts each word a little.

    `clash` is the cost of a word that pulls against its notes. `variety` scales the tilt and
    the cost of a pair that the song already has.
    """
    brief, size = request.brief, len(request.phrase.slots)
    key = get_language(brief.language).key
    others = {tuple(map(key, line.words)) for line in request.locked.values()}
    openings = Counter(words[0] for words in others)
    endings = Counter(words[-1] for words in others)
    pairs = Counter(pair for words in others for pair in pairwise(words))
    targets = {key(form) for target in brief.targets for form in brief.forms(target)}

    @cache
    def tilt(word: str) -> float:
        """A second search leans further, and another way, so that it finds other lines."""
        chance = random.Random(f"{brief.seed} {request.index} {request.effort} {word}")
        return chance.gauss(0, variety * _SEED_SPREAD * request.effort)

    @cache
    def placed(text: str, start: int, syllables: int) -> float:
        is_clash = clash and syllables > 1 and clashes_at(text, start, request.phrase, brief)
        ends_again = endings[text.casefold()] * (start + syllables == size)
        return (clash if is_clash else 0) + _SAME_ENDING * ends_again

    def cost(before: tuple[Unit, ...], unit: Unit) -> float:
        word, words = unit.text.casefold(), [other.text.casefold() for other in before]
        own = tilt(word) + placed(unit.text, sum(u.syllables for u in before), unit.syllables)
        if not words:
            return own + _SAME_OPENING * openings[word]
        if word == words[-1] or (not unit.syllables and word in words):
            return math.inf
        again = _WORD_AGAIN_IN_LINE * (word in words) * (1 + (word in targets))
        return own + again + variety * _PAIR_AGAIN_IN_SONG * pairs[words[-1], word]

    return cost


def clashes_at(text: str, start: int, phrase: Phrase, brief: Brief) -> bool:
    """Also true of a text that would run past the phrase's end."""
    words = [choices[0] for choices in brief.read(text)]
    end = start + sum(map(len, words))
    language = get_language(brief.language)
    return end > len(phrase.slots) or language.clashes(words, phrase.slots[start:end]) > 0


def clean_starts(forms: Sequence[str], phrase: Phrase, brief: Brief) -> list[int]:
    """The syllables at which some form of a word could start without a clash."""
    starts = range(len(phrase.slots))
    return [at for at in starts if not all(clashes_at(form, at, phrase, brief) for form in forms)]
