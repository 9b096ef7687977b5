"""Whether each note of a vocal is on its pitch, by a tracker that shares nothing with the voice."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.signal import fftconvolve

from generation.audio import SAMPLE_RATE, Samples, hertz
from generation.song import Song

_WINDOW, _HOP = 600, 240
_LONGEST_PERIOD, _SHORTEST_PERIOD = SAMPLE_RATE // 70, SAMPLE_RATE // 1100
_PERIODIC_BELOW = 0.2


def track_pitch(samples: Samples) -> NDArray[np.float64]:
    """Hertz every 10 ms by YIN (de Cheveigné and Kawahara, 2002); NaN where unvoiced."""
    padded = np.pad(samples.astype(np.float64), (_WINDOW // 2, _WINDOW // 2 + _LONGEST_PERIOD))
    frames = sliding_window_view(padded, _WINDOW + _LONGEST_PERIOD)[::_HOP]
    products = fftconvolve(frames, frames[:, _WINDOW - 1 :: -1], "valid", axes=1)
    energy = fftconvolve(frames**2, np.ones((1, _WINDOW)), "valid", axes=1)
    difference = (energy[:, :1] + energy - 2 * products)[:, 1:].clip(1e-9)
    lags = np.arange(1, _LONGEST_PERIOD + 1)
    found = np.full(len(frames), np.nan)
    for i, row in enumerate(difference * lags / difference.cumsum(axis=1)):
        dips = (
            (row[1:-1] < _PERIODIC_BELOW) & (row[1:-1] <= row[2:]) & (lags[1:-1] > _SHORTEST_PERIOD)
        )
        if dips.any() and energy[i, 0] > 1e-5 * _WINDOW:
            at = int(dips.argmax()) + 1
            before, lowest, after = difference[i, at - 1 : at + 2]
            shift = (before - after) / (2 * max(before - 2 * lowest + after, 1e-12))
            found[i] = SAMPLE_RATE / (lags[at] + np.clip(shift, -1, 1))
    return found


def notes_in_tune(song: Song, vocal: Samples) -> list[bool]:
    """For each note: voiced for half its length, with a median within 50 cents."""
    f0_hz, per_second = track_pitch(vocal), SAMPLE_RATE / _HOP
    verdicts = []
    for note in (n for line in song.lines for syllable in line.syllables for n in syllable.notes):
        start = round(note.start * per_second)
        heard = f0_hz[start : max(round(note.end * per_second), start + 1)]
        voiced = heard[~np.isnan(heard)]
        verdicts.append(
            2 * len(voiced) >= len(heard)
            and abs(1200 * np.log2(np.median(voiced) / hertz(note.pitch))) <= 50
        )
    return [bool(verdict) for verdict in verdicts]
