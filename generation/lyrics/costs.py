"""What makes one fitting line worse than another, in nats taken off its log-probability."""

import math
import random
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import pairwise

from generation.language import get_language
from generation.lyrics.search import Unit
from generation.lyrics.writer import LineRequest

_WORD_AGAIN_IN_LINE = 3.0
_PAIR_AGAIN_IN_SONG = 1.2
_SAME_OPENING = 0.6
_SEED_SPREAD = 0.35


def word_costs(request: LineRequest) -> Callable[[tuple[Unit, ...], Unit], float]:
    """Models like to repeat themselves, so repeats cost; the seed tilts each word a little."""
    language = get_language(request.brief.language)
    earlier = [[word.casefold() for word in line.words] for line in request.earlier]
    openings = Counter(words[0] for words in earlier)
    pairs = Counter(pair for words in earlier for pair in pairwise(words))
    targets = {f.casefold() for t in request.brief.targets for f in language.forms(t)}

    @cache
    def tilt(word: str) -> float:
        return random.Random(f"{request.brief.seed} {len(earlier)} {word}").gauss(0, _SEED_SPREAD)

    def cost(before: tuple[Unit, ...], unit: Unit) -> float:
        word, words = unit.text.casefold(), [other.text.casefold() for other in before]
        if not words:
            return tilt(word) + _SAME_OPENING * openings[word]
        if word == words[-1] or (not unit.syllables and word in words):
            return math.inf
        again = _WORD_AGAIN_IN_LINE * (word in words) * (1 + (word in targets))
        return tilt(word) + again + _PAIR_AGAIN_IN_SONG * pairs[words[-1], word]

    return cost
