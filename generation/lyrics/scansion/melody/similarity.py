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
    """Each window takes the symbols that bring the whole line closest to the melody.

    A cosine has no scale, so windows that were compared alone would not agree on what is high.
    Until its window comes, a note stands in for its own symbol.
    """
    melody = np.array(relative(pitches), dtype=float)
    if not melody.any():
        return (MIDDLE,) * len(melody)
    scansion = melody * max(SYMBOLS[heights]) / melody.max()
    for start in range(0, len(melody), _WINDOWS[heights]):
        window = slice(start, start + _WINDOWS[heights])
        candidates, squares = _candidates(heights, len(melody[window]), start == 0)
        scansion[window] = 0
        products = candidates @ melody[window] + scansion @ melody
        cosines = products / np.sqrt(squares + scansion @ scansion)
        scansion[window] = candidates[cosines.round(9).argmax()]
    return tuple(map(int, scansion))


@cache
def _candidates(
    heights: int, length: int, opens_line: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Every window of symbols, and its squared length. The highest come first, and so win ties."""
    firsts = opening_symbols(heights) if opens_line else SYMBOLS[heights]
    windows = product(firsts, *[SYMBOLS[heights]] * (length - 1))
    candidates = np.array(sorted(windows, reverse=True), dtype=float)
    return candidates, np.square(candidates).sum(axis=1)
