"""How much a word belongs to a song's theme, by the verses of the corpus that share the theme."""

import math
from collections import defaultdict
from functools import cache
from heapq import nlargest
from itertools import pairwise

from generation.lyrics.corpus import corpus_of, read_corpus

_RELATED_SONGS = 40
_STRAY = 1.0  # nats, for a word that none of them has
_SMOOTHING = 1.0  # uses
_MOST_BELONGING = 2.0


class Topic:
    def __init__(self, title: str, targets: tuple[str, ...]) -> None:
        songs, nearness = _songs(), defaultdict[str, float](float)
        for word in sorted({*targets, *map("".join, pairwise(title))}):
            found = [song for song in songs if word in song]
            for song in found:
                nearness[song] += math.log(len(songs) / len(found))
        related = nlargest(_RELATED_SONGS, nearness, key=nearness.__getitem__)
        self._related = "。".join((title, *targets, *related))
        self._uses = cache(self._related.count)

    def strays(self, word: str) -> float:
        return _STRAY * (not self._uses(word))

    def belonging(self, word: str) -> float:
        """The log of how much commoner a word is in those verses than in all."""
        ratio = (self._uses(word) + _SMOOTHING) / (
            _share_of(word) * len(self._related) + _SMOOTHING
        )
        return min(math.log(max(ratio, 1.0)), _MOST_BELONGING)


@cache
def _songs() -> list[str]:
    songs = (song for song in read_corpus(corpus_of("zh")) if not song.is_held_out)
    return ["。".join((s.title, *(line.text[:-1] for line in s.lines))) for s in songs]


@cache
def _corpus() -> str:
    return "。".join(_songs())


@cache
def _share_of(word: str) -> float:
    return _corpus().count(word) / len(_corpus())
