"""Plays an arrangement's backing on instruments built from decaying partials and noise."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.signal import butter, oaconvolve, sosfilt

from generation.audio import SAMPLE_RATE, Samples, add_at, hertz
from generation.music.arrange import Arrangement
from generation.music.tune import Part

_LONGEST_NOTE_S = 6.0
_LENGTH_STEP_S = 0.05  # notes of nearly one length share a rendering
_FADE_S = 0.6


@dataclass(frozen=True)
class Timbre:
    rolloff: float  # how much weaker each higher partial starts
    decay_per_s: float
    attack_s: float
    release_s: float
    detune: float  # between two strings or players, which makes the tone move
    gain: float = 1.0


_PIANO = Timbre(rolloff=1.3, decay_per_s=1.3, attack_s=0.004, release_s=0.18, detune=0.0007)
_PLUCKED = Timbre(rolloff=1.1, decay_per_s=2.6, attack_s=0.003, release_s=0.12, detune=0.0003)
_BASS = Timbre(rolloff=1.6, decay_per_s=1.2, attack_s=0.008, release_s=0.08, detune=0, gain=1.5)
_BOWED = Timbre(rolloff=1.4, decay_per_s=0.1, attack_s=0.09, release_s=0.25, detune=0.003, gain=0.5)
_BLOWN = Timbre(rolloff=2.0, decay_per_s=0.15, attack_s=0.04, release_s=0.1, detune=0.001, gain=0.6)
# General MIDI lists its programs in families of eight; the last family is sound effects.
_FAMILIES = {0: _PIANO, 1: _PLUCKED, 3: _PLUCKED, 4: _BASS, 5: _BOWED, 6: _BOWED, 11: _BOWED}
_FAMILIES |= {12: _BOWED, 13: _PLUCKED, 14: _PLUCKED}
_EFFECTS = 15


def render_backing(arrangement: Arrangement) -> Samples:
    track = np.zeros(round(arrangement.duration_s * SAMPLE_RATE), dtype=np.float32)
    for part in arrangement.backing:
        _play(part, track)
    track += oaconvolve(track, _room())[: len(track)]
    fade = round(_FADE_S * SAMPLE_RATE)
    track[-fade:] *= np.linspace(1, 0, fade)
    return track


def _play(part: Part, track: Samples) -> None:
    if part.program // 8 == _EFFECTS and not part.is_drum:
        return
    timbre = _FAMILIES.get(part.program // 8, _BLOWN)
    for note in part.notes:
        steps = max(1, round(min(note.duration_s, _LONGEST_NOTE_S) / _LENGTH_STEP_S))
        sound = _drum(note.pitch) if part.is_drum else _tone(timbre, note.pitch, steps)
        add_at(track, note.start_s, sound * (note.velocity / 127) ** 1.5)


def _clock(duration_s: float) -> NDArray[np.float32]:
    return (np.arange(round(duration_s * SAMPLE_RATE)) / SAMPLE_RATE).astype(np.float32)


@lru_cache(maxsize=256)
def _tone(timbre: Timbre, pitch: int, steps: int) -> Samples:
    held_s, f0_hz = steps * _LENGTH_STEP_S, float(hertz(pitch))
    t = _clock(held_s + timbre.release_s)
    tone = np.zeros_like(t)
    for k in range(1, min(16, int(7000 / f0_hz)) + 1):
        # Stiff strings stretch their partials, and high partials die first.
        turn = 2 * np.pi * f0_hz * k * (1 + 5e-5 * k * k) * t
        decay = np.exp(-timbre.decay_per_s * (0.6 + 0.4 * k) * (f0_hz / 262) ** 0.4 * t)
        strings = np.sin(turn * (1 - timbre.detune) + k) + 0.6 * np.sin(turn * (1 + timbre.detune))
        tone += strings * decay / k**timbre.rolloff
    swell = np.minimum(t / timbre.attack_s, 1)
    release = np.clip((held_s + timbre.release_s - t) / timbre.release_s, 0, 1) ** 2
    return np.asarray(timbre.gain * tone * swell * release, dtype=np.float32)


@cache
def _drum(key: int) -> Samples:
    t = _clock(0.4)
    if key in (35, 36):  # bass drums
        sound = 2.5 * _thump(t, 55) * np.exp(-16 * t)
    elif key in (41, 43, 45, 47, 48, 50) or 60 <= key <= 66:  # toms and hand drums
        sound = 1.2 * _thump(t, float(hertz(key))) * np.exp(-16 * t)
    elif key in (38, 39, 40):  # snares and claps
        sound = (_noise(len(t), 900, 7000) + _thump(t, 180)) * np.exp(-24 * t)
    elif key in (37, 75, 76, 77):  # sticks and wood blocks
        sound = (2.5 * np.sin(2 * np.pi * 1100 * t) + _noise(len(t), 1500, 4000)) * np.exp(-70 * t)
    else:  # cymbals and shakers
        sound = 0.5 * _noise(len(t), 6000, 11000) * np.exp(-(12 if 46 <= key <= 59 else 55) * t)
    return np.asarray(sound, dtype=np.float32)


def _thump(t: NDArray[np.float32], f0_hz: float) -> NDArray[np.float32]:
    return np.asarray(np.sin(2 * np.pi * f0_hz * (t + 0.03 * (1 - np.exp(-40 * t)))))


def _noise(length: int, low_hz: float, high_hz: float) -> NDArray[np.float64]:
    band = butter(2, (low_hz, high_hz), "bandpass", fs=SAMPLE_RATE, output="sos")
    return np.asarray(sosfilt(band, np.random.default_rng(0).standard_normal(length)))


@cache
def _room() -> Samples:
    t = _clock(1.0)
    echoes = _noise(len(t), 200, 4000) * np.exp(-6 * t) * (t > 0.015)
    return np.asarray(0.35 * echoes / np.linalg.norm(echoes), dtype=np.float32)
