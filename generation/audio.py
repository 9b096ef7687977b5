"""Sound as mono samples from -1 to 1."""

import io
from typing import Literal

import numpy as np
from numpy.typing import NDArray

SAMPLE_RATE = 24_000
Samples = NDArray[np.float32]

_FULL_SCALE = 0.95


def hertz(pitch: float | NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(440.0 * 2 ** ((np.asarray(pitch) - 69) / 12))


def add_at(track: Samples, start_s: float, sound: NDArray[np.floating]) -> None:
    """Mixes a sound in, dropping whatever falls outside the track."""
    start = round(start_s * SAMPLE_RATE)
    sound, start = sound[max(-start, 0) :], max(start, 0)
    track[start : start + len(sound)] += sound[: max(len(track) - start, 0)]


def at_loudness(track: Samples, rms: float) -> Samples:
    """Scales a track so that its sounding parts have this level."""
    tenths = track[: len(track) // 2400 * 2400].reshape(-1, 2400)
    power = np.mean(tenths**2, axis=1)
    if not power.any():
        return track
    return track * np.float32(rms / np.sqrt(power[power > power.max() / 300].mean()))


def headroom(*tracks: Samples) -> float:
    """The gain that keeps these tracks, and their sum, from clipping."""
    peak = max(float(np.abs(track).max()) for track in (*tracks, np.sum(tracks, axis=0)))
    return min(1.0, _FULL_SCALE / max(peak, 1e-9))


def encode_audio(track: Samples, kind: Literal["WAV", "FLAC"]) -> bytes:
    import soundfile

    file = io.BytesIO()
    soundfile.write(file, track, SAMPLE_RATE, subtype="PCM_16", format=kind)
    return file.getvalue()
