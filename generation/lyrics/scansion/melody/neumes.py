"""M-scansion by neumes, the shapes of three notes (section 3.2.1)."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from statistics import median

from generation.language.contour import contour, violations
from generation.lyrics.scansion.symbols import MIDDLE, SYMBOLS, Scansion, opening_symbols

_SEMITONES_A_HEIGHT = 2


def scan(pitches: Sequence[int], heights: int) -> Scansion:
    wanted = MIDDLE + (pitches[0] - median(pitches)) / _SEMITONES_A_HEIGHT
    scansion = [min(opening_symbols(heights), key=lambda symbol: abs(symbol - wanted))]
    # Each neume starts on the last note of the one before.
    for start in range(0, len(pitches) - 1, 2):
        neume = tuple(pitch - pitches[start] for pitch in pitches[start : start + 3])
        scansion += _complete(scansion[-1], neume, heights)
    return tuple(scansion)


@cache
def _complete(first: int, neume: tuple[int, ...], heights: int) -> Scansion:
    """The symbols after `first` that keep the neume's shape best, and then its distances."""

    def misfit(rest: Scansion) -> tuple[int, int, int]:
        symbols = (first, *rest)
        segments = zip(contour(symbols), contour(neume), strict=True)
        distances = zip(symbols, neume, strict=True)
        return (
            violations(symbols, neume),
            sum(ours != theirs for ours, theirs in segments),
            sum(((symbol - first) * _SEMITONES_A_HEIGHT - up) ** 2 for symbol, up in distances),
        )

    return min(product(SYMBOLS[heights], repeat=len(neume) - 1), key=misfit)
