"""Which lines the teacher's words could go to, and how well each would hold them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from generation.brief import Brief
from generation.language import get_language
from generation.lyrics.costs import clean_starts
from generation.lyrics.rhymes import VERSE_LINES
from generation.lyrics.skeleton import crowding, times_wanted
from generation.music.tune import Phrase

# In nats.
CROWDED = 2.0  # for each syllable short of a sentence
_ONLY_CLASHES = 8.0
_ONE_CLEAN_PLACE = 1.5
_ON_THE_RHYME = 1.0  # a verse's last line rhymes more easily with no target to hold
_OUT_OF_ORDER = 0.3  # for each line


def place_targets(
    brief: Brief, phrases: Sequence[Phrase], keywords: Sequence[str], echoes: Sequence[int]
) -> list[str]:
    """Near the teacher's order, each where it sits best. The other lines are left free."""
    words, misfits = targets_to_place(brief, phrases, keywords, echoes)
    in_order = np.arange(len(words))[:, None] * len(phrases) / len(words)
    moved = np.abs(in_order - np.arange(len(phrases)))
    placed = [""] * len(phrases)
    for word, line in zip(*linear_sum_assignment(misfits + _OUT_OF_ORDER * moved), strict=True):
        placed[line] = words[word]
    return placed


def targets_to_place(
    brief: Brief, phrases: Sequence[Phrase], keywords: Sequence[str], echoes: Sequence[int]
) -> tuple[list[str], NDArray[np.float64]]:
    """The targets, some more than once, and the cost of giving each to each line."""
    places, times = zip(*sorted(Counter(echoes).items()), strict=True)
    seeds = _seed_lines(brief, keywords, times)
    misfits = [
        [
            misfit(keywords[seed], phrase, brief) if sung >= times[seed] else np.inf
            for phrase, sung in zip(phrases, times, strict=True)
        ]
        for seed in seeds
    ]
    closes_verse = np.array(places) % VERSE_LINES == VERSE_LINES - 1
    return [keywords[seed] for seed in seeds], np.array(misfits) + _ON_THE_RHYME * closes_verse


def _seed_lines(brief: Brief, keywords: Sequence[str], times: Sequence[int]) -> list[int]:
    """Enough lines to sing each target as often as wanted, and never under half of the song."""
    sung: Counter[str] = Counter()
    needed: list[int] = []
    spare: list[int] = []
    for line in sorted(range(len(keywords)), key=lambda line: -times[line]):
        if keywords[line]:
            is_needed = times[line] > 1 or sung[keywords[line]] < times_wanted(brief)
            (needed if is_needed else spare).append(line)
            sung[keywords[line]] += times[line]
    return sorted(needed + spare[: max((len(keywords) + 1) // 2 - len(needed), 0)])


def misfit(target: str, phrase: Phrase, brief: Brief) -> float:
    length, size = get_language(brief.language).length(target), len(phrase.slots)
    if length > size:
        return np.inf
    places = len(clean_starts(brief.forms(target)[:1], phrase, brief))
    stress = {0: _ONLY_CLASHES, 1: _ONE_CLEAN_PLACE}.get(places, 0)
    return CROWDED * crowding(length, size) + stress
