"""Relative pitch (Figure 4)."""

from collections.abc import Sequence

RELATIVE_PITCHES = 26


def relative(pitches: Sequence[int]) -> tuple[int, ...]:
    """Semitones above the line's lowest note. Notes over two octaves up count as one pitch."""
    lowest = min(pitches)
    return tuple(min(pitch - lowest, RELATIVE_PITCHES - 1) for pitch in pitches)
