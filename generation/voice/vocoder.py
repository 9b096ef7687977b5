"""Takes speech on one known pitch apart into tone and noise, and puts it together on any pitch.

Knowing the period makes this short: what repeats a period later is tone, and the rest is noise.
Spectra are power densities, one row for each 5 ms frame.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter, uniform_filter1d

from generation.audio import SAMPLE_RATE, Samples

Floats = NDArray[np.float64]

HOP = 120
HOP_S = HOP / SAMPLE_RATE
_FFT = 1024
FREQUENCIES_HZ = np.fft.rfftfreq(_FFT, 1 / SAMPLE_RATE)
_FLOOR = 1e-12
_SONORANT_HZ = 2500
_HIGHEST_HARMONIC_HZ = 9000


@dataclass(frozen=True)
class Frames:
    power: Floats
    noisiness: Floats  # the share of each power that is noise

    def at(self, positions: Floats) -> "Frames":
        """The frames at these fractional positions."""
        positions = positions.clip(0, len(self.power) - 1.001)
        below, share = positions.astype(int), (positions % 1)[:, None]
        power, noisiness = (
            rows[below] * (1 - share) + rows[below + 1] * share
            for rows in (self.power, self.noisiness)
        )
        return Frames(power, noisiness)


def analyse(samples: Samples, f0_hz: float) -> Frames:
    period = round(SAMPLE_RATE / f0_hz)
    window = np.hanning(3 * period)
    padded = np.pad(samples.astype(np.float64), 2 * period)

    def power(signal: Floats) -> Floats:
        pieces = sliding_window_view(signal, len(window))[::HOP][: len(samples) // HOP]
        return np.asarray(np.abs(np.fft.rfft(pieces * window, _FFT)) ** 2 / np.sum(window**2))

    harmonic_bins = round(_FFT / period) | 1
    total = uniform_filter1d(power(padded[period // 2 :]), harmonic_bins, axis=1).clip(_FLOOR)
    first = round(_FFT / period)
    early, late = padded[:-period], padded[period:]
    band = (3, 4 * harmonic_bins + 1)
    change, steady = (
        uniform_filter(power(signal), band).clip(_FLOOR) for signal in (late - early, late + early)
    )
    noisiness = (2 * change / (change + steady)).clip(0, 1)
    # Tone that swells or fades differs from its last period too, but it is not noise.
    noisiness **= 1 + 3 * ((1 - noisiness[:, [first]]) * (FREQUENCIES_HZ < _SONORANT_HZ))
    # Below the first harmonic there is nothing to measure, yet a lower note needs it.
    voiced = noisiness[:, first] < 0.2
    total[voiced, :first] = total[voiced, first, None]
    noisiness[voiced, :first] = 0
    return Frames(total, noisiness)


def synthesise(frames: Frames, f0_hz: Floats) -> Floats:
    tone = _tone(frames.power * (1 - frames.noisiness), _minimum_phase(frames.power), f0_hz)
    return tone + _noise(frames.power * frames.noisiness)


def _minimum_phase(power: Floats) -> Floats:
    """The phases that a vocal tract with this response would give; zero phase sounds buzzy."""
    cepstrum = np.fft.irfft(np.log(power + power.max(axis=1, keepdims=True) * 1e-7 + _FLOOR))
    cepstrum[:, 0] = cepstrum[:, _FFT // 16 :] = 0
    return np.asarray(np.fft.rfft(cepstrum).imag)


def _tone(power: Floats, phase: Floats, f0_hz: Floats) -> Floats:
    rows = np.arange(len(power))
    clock = np.arange(len(power) * HOP) / HOP
    turn = np.exp(2j * np.pi * np.cumsum(np.interp(clock, rows, f0_hz)) / SAMPLE_RATE)
    wave, tone = np.ones_like(turn), np.zeros(len(clock))
    for k in range(1, int(_HIGHEST_HARMONIC_HZ / f0_hz.min()) + 1):
        wave *= turn
        bins = np.minimum(k * f0_hz, _HIGHEST_HARMONIC_HZ) * _FFT / SAMPLE_RATE
        below, share = bins.astype(int), bins % 1
        density, angle = (
            table[rows, below] * (1 - share) + table[rows, below + 1] * share
            for table in (power, phase)
        )
        amplitude = np.sqrt(4 * density * f0_hz / SAMPLE_RATE) * (k * f0_hz < _HIGHEST_HARMONIC_HZ)
        tone += (np.interp(clock, rows, amplitude * np.exp(1j * angle)) * wave).real
    return tone


def _noise(power: Floats) -> Floats:
    """White noise, filtered a frame at a time."""
    length = len(power) * HOP
    white = np.random.default_rng(0).standard_normal(length + _FFT)
    window = np.pad(np.hanning(2 * HOP + 1)[:-1], _FFT // 2 - HOP)
    pieces = sliding_window_view(white, _FFT)[::HOP][: len(power)] * window
    shaped = np.fft.irfft(np.fft.rfft(pieces) * np.sqrt(power))
    noise = np.zeros(length + _FFT)
    for frame, piece in enumerate(shaped):
        noise[frame * HOP : frame * HOP + _FFT] += piece
    return noise[_FFT // 2 : _FFT // 2 + length]
