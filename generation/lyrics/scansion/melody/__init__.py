"""M-scansion: the tone heights that a melody asks for (Chen and Teufel, section 3.2)."""

from collections.abc import Sequence
from importlib import import_module

from generation.lyrics.scansion.symbols import SYMBOLS, Scansion

METHODS = ("neumes", "similarity", "hmm", "gpt2")
DEFAULT_METHOD = "neumes"  # it violates least, and keeps most of the contour for the writer


def m_scansion(pitches: Sequence[int], heights: int, method: str = DEFAULT_METHOD) -> Scansion:
    """One symbol for each of a line's MIDI pitches. It is the same in every key."""
    if method not in METHODS:
        raise ValueError(f"“{method}” is not an M-scansion method: choose {', '.join(METHODS)}.")
    if heights not in SYMBOLS:
        raise ValueError(f"A scansion has 3 or 5 heights, not {heights}.")
    if not pitches:
        return ()
    # By name, so that only the method that needs torch imports it.
    scansion: Scansion = import_module(f"{__name__}.{method}").scan(pitches, heights)
    return scansion
