"""Scansions, and the L-scansion of lyrics (Chen and Teufel, section 3.3 and Table 2)."""

from collections.abc import Sequence

from generation.language.contour import TONE_HEIGHTS

Scansion = tuple[int, ...]  # one primary pitch for each syllable

_PRIMARY_PITCHES = {3: {"1": 5, "2": 3, "3": 1, "4": 5, "5": 1}, 5: TONE_HEIGHTS}
SYMBOLS = {heights: tuple(sorted(set(of.values()))) for heights, of in _PRIMARY_PITCHES.items()}
NEUTRAL = TONE_HEIGHTS["5"]
MIDDLE = TONE_HEIGHTS["2"]


def l_scansion(sounds: Sequence[str], heights: int) -> Scansion:
    """`sounds` are pinyin with a tone number, such as "ni2". `heights` is 3 or 5."""
    return tuple(_PRIMARY_PITCHES[heights][sound[-1]] for sound in sounds)


def opening_symbols(heights: int) -> tuple[int, ...]:
    """No Mandarin sentence starts on a neutral tone."""
    return tuple(symbol for symbol in SYMBOLS[heights] if symbol != NEUTRAL)
