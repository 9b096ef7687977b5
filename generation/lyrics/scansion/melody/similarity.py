"""M-scansion by maximum cosine similarity, a window at a time (section 3.2.2)."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from generation.lyrics.scansion.melody.relative import relative
from generation.lyrics.scansion.symbols import MIDDLE, SYMBOLS, Scansion, opening_symbols

_WINDOWS = {3: 4, 5: 6}


def scan(pitches: Sequence[int], heights: int) -> Scansion:
    melody, size = relative(pitches), _WINDOWS[heights]
    scansion = _closest(melody[:size], opening_symbols(heights), heights)
    # Windows share a note, or the step between two of them would be left to chance.
    while len(scansion) < len(melody):
        window = melody[len(scansion) - 1 :][:size]
        scansion += _closest(window, scansion[-1:], heights)[1:]
    return scansion


def _closest(window: tuple[int, ...], firsts: tuple[int, ...], heights: int) -> Scansion:
    if not any(window):
        return (MIDDLE if MIDDLE in firsts else firsts[0],) * len(window)
    candidates, directions = _candidates(firsts, len(window), heights)
    return candidates[(directions @ window).round(9).argmax()]


@cache
def _candidates(
    firsts: tuple[int, ...], length: int, heights: int
) -> tuple[list[Scansion], NDArray[np.float64]]:
    candidates = list(product(firsts, *[SYMBOLS[heights]] * (length - 1)))
    vectors = np.array(candidates, dtype=float)
    return candidates, vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1)
