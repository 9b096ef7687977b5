"""Spells a line for Kokoro, and finds each syllable's vowel in the speech that comes back."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from generation.language.base import Language
from generation.song import Line
from generation.voice.vocoder import FREQUENCIES_HZ, HOP_S, Floats, Frames

_VOWEL_FRAMES = 5
_VOWEL_BAND = (FREQUENCIES_HZ > 350) & (FREQUENCIES_HZ < 4000)
_EDGE = 0.15  # a vowel ends where its power falls below this share of its peak
_CONSONANT_S = 0.12
_CODA_S = 0.4
_SILENCE = 4e-4


@dataclass(frozen=True)
class Spelling:
    symbols: str
    syllables: tuple[tuple[int, int, int], ...]  # indices: start, vowel start, vowel end
    fewest_frames: NDArray[np.int64]


@dataclass(frozen=True)
class Spoken:
    """A syllable's landmarks in the speech, in seconds."""

    start_s: float
    vowel_start_s: float
    steady_s: float  # the moment that a long note holds
    vowel_end_s: float
    end_s: float


def spell(line: Line, language: Language) -> Spelling:
    symbols, syllables, word = "", [], 0
    for syllable in line.syllables:
        phones = language.phones(syllable.sound)
        start = len(symbols)
        symbols += " " * (syllable.word != word)
        word = syllable.word
        vowel = len(symbols) + len(phones.onset)
        symbols += phones.onset + phones.nucleus + phones.coda
        syllables.append((start, vowel, vowel + len(phones.nucleus)))
    symbols += "."
    fewest_frames = np.ones(len(symbols), dtype=np.int64)
    for _, start, end in syllables:
        # A vowel that speech would swallow leaves nothing to hold.
        fewest_frames[start:end] = max(2, _VOWEL_FRAMES // (end - start))
    return Spelling(symbols, tuple(syllables), fewest_frames)


def locate(spelling: Spelling, starts_s: Floats, frames: Frames) -> list[Spoken]:
    """`starts_s` says roughly when each symbol sounds; the power of the tone says exactly."""
    tone = (frames.power * (1 - frames.noisiness) ** 2)[:, _VOWEL_BAND].sum(axis=1)
    at = (starts_s / HOP_S).round().astype(int).clip(0, len(tone) - 1)
    steadies = [_steadiest(tone, at[start], at[end]) for _, start, end in spelling.syllables]

    vowels: list[tuple[int, int]] = []
    ceilings = [*(steady - 4 for steady in steadies[1:]), len(tone) - 1]
    for (_, start, end), steady, ceiling in zip(
        spelling.syllables, steadies, ceilings, strict=True
    ):
        floor = vowels[-1][1] + 2 if vowels else 0
        vowels.append(_extent(tone, steady, max(at[start] - 2, floor), min(at[end] + 2, ceiling)))

    power = frames.power.sum(axis=1)
    sounding = np.flatnonzero(power > power.max() * _SILENCE)
    opening = min(max(sounding[0] - 2, at[0] - _CONSONANT_S / HOP_S), vowels[0][0] - 2)
    closing = np.clip(sounding[-1] + 2, vowels[-1][1] + 2, vowels[-1][1] + _CODA_S / HOP_S)
    joins = [
        np.clip(at[start], before[1] + 0.5, after[0] - 0.5)
        for (start, _, _), (before, after) in zip(
            spelling.syllables[1:], pairwise(vowels), strict=True
        )
    ]
    bounds = pairwise([opening, *joins, closing])
    return [
        Spoken(*(HOP_S * float(frame) for frame in (start, first, steady, last, end)))
        for (start, end), (first, last), steady in zip(bounds, vowels, steadies, strict=True)
    ]


def _steadiest(tone: Floats, start: int, end: int) -> int:
    """A strong frame a little before the middle, so that a diphthong holds its first vowel."""
    nearness = np.exp(-(((np.arange(end - start) / (end - start) - 0.4) / 0.5) ** 2))
    return int(start + np.argmax(np.sqrt(tone[start:end]) * nearness))


def _extent(tone: Floats, steady: int, earliest: int, latest: int) -> tuple[int, int]:
    first, last = steady - 1, steady + 1
    while first > earliest and tone[first - 1] > _EDGE * tone[steady]:
        first -= 1
    while last < latest and tone[last + 1] > _EDGE * tone[steady]:
        last += 1
    return first, last
