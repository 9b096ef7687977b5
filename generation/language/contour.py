"""Whether tones and notes rise and fall together (Chen and Teufel, section 3.2.5)."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import pairwise

# The primary pitch of each Mandarin tone in five heights. Tone 5 is the neutral tone.
TONE_HEIGHTS = {"1": 4, "2": 3, "3": 1, "4": 5, "5": 0}


class Segment(IntEnum):
    FALL = -1
    FLAT = 0
    RISE = 1


def contour(values: Iterable[float]) -> tuple[Segment, ...]:
    """One segment for each value after the first."""
    return tuple(Segment(int(b > a) - int(b < a)) for a, b in pairwise(values))


def violations(heights: Iterable[float], pitches: Iterable[float]) -> int:
    """Steps where one rises and the other falls, as far as the shorter goes."""
    steps = zip(contour(heights), contour(pitches), strict=False)
    return sum(tones * notes < 0 for tones, notes in steps)
