"""M-scansion by a hidden Markov model: symbols are states and emit pitches (section 3.2.3)."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generation.lyrics.scansion.melody.relative import relative
from generation.lyrics.scansion.melody.shipped import SHIPPED
from generation.lyrics.scansion.symbols import SYMBOLS, Scansion, opening_symbols

Table = NDArray[np.float64]


def scan(pitches: Sequence[int], heights: int, folder: Path = SHIPPED) -> Scansion:
    """Viterbi's algorithm."""
    starts, moves, emissions = _log_chances(counts_file(folder, heights))
    first, *rest = relative(pitches)
    can_open = np.isin(SYMBOLS[heights], opening_symbols(heights))
    scores, came_from = np.where(can_open, starts + emissions[:, first], -np.inf), []
    for pitch in rest:
        arrivals = scores[:, None] + moves
        came_from.append(arrivals.argmax(axis=0))
        scores = arrivals.max(axis=0) + emissions[:, pitch]
    states = [scores.argmax()]
    for before in reversed(came_from):
        states.append(before[states[-1]])
    return tuple(SYMBOLS[heights][state] for state in reversed(states))


def counts_file(folder: Path, heights: int) -> Path:
    return folder / f"hmm-{heights}.npz"


@cache
def _log_chances(path: Path) -> list[Table]:
    with np.load(path) as counts:
        smoothed = [counts[name] + 1 for name in ("starts", "moves", "emissions")]
    return [np.log(table / table.sum(axis=-1, keepdims=True)) for table in smoothed]
