"""When each moment of the speech is sung, and on what pitch."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d

from generation.audio import hertz
from generation.song import Line
from generation.voice.vocoder import HOP_S, Floats
from generation.voice.vowels import Spoken

_CONSONANT_SHARE = 0.45  # the most of a note that may go to the consonants after its vowel
_REST_S = 0.12
_SHORTEST_BEFORE_REST_S = 0.3
_STEADY_WIDTH_S = 0.015
_GLIDE_S = 0.014
_VIBRATO_HZ, _VIBRATO_SEMITONES, _VIBRATO_AFTER_S = 5.5, 0.18, 0.3


def timeline(line: Line, spoken: Sequence[Spoken], until_s: float) -> tuple[Floats, Floats]:
    """Matching times in the song and in the speech. The line is over by `until_s`.

    Vowels start on their notes, consonants keep their spoken length where there is room, and the
    steady part of each vowel takes up the rest.
    """
    pairs = [(line.start - (spoken[0].vowel_start_s - spoken[0].start_s), spoken[0].start_s)]
    for i, (syllable, said) in enumerate(zip(line.syllables, spoken, strict=True)):
        start_s, end_s = syllable.start, syllable.end
        is_last = i + 1 == len(spoken)
        next_s = until_s if is_last else line.syllables[i + 1].start
        coda_s = said.end_s - said.vowel_end_s
        onset_s = 0 if is_last else spoken[i + 1].vowel_start_s - said.end_s
        squeeze = min(1, _CONSONANT_SHARE * (next_s - start_s) / (coda_s + onset_s))
        release_s = next_s - onset_s * squeeze
        # Short gaps between notes are a player's touch; a singer joins them.
        written_s = max(end_s, start_s + _SHORTEST_BEFORE_REST_S) + coda_s
        rests = is_last or release_s - written_s > _REST_S
        close_s = min(release_s, written_s) if rests else release_s
        pairs += _vowel(said, start_s, close_s - coda_s * squeeze)
        pairs.append((close_s, said.end_s))
        if rests and not is_last:
            pairs.append((release_s, said.end_s))
    song_s, speech_s = np.array(pairs).T
    return song_s, speech_s


def _vowel(said: Spoken, start_s: float, end_s: float) -> list[tuple[float, float]]:
    speech_s = np.linspace(said.vowel_start_s, said.vowel_end_s, 25)
    natural_s = speech_s - speech_s[0]
    spare_s = end_s - start_s - natural_s[-1]
    steadiness = np.exp(-0.5 * ((speech_s - said.steady_s) / _STEADY_WIDTH_S) ** 2)
    held = np.cumsum(steadiness) - steadiness[0] if spare_s > 0 else natural_s
    return list(zip(start_s + natural_s + spare_s * held / held[-1], speech_s, strict=True))


def audible(times_s: Floats, song_s: Floats, speech_s: Floats) -> Floats:
    """1 while the speech moves on, fading to 0 in rests and at the ends of the line."""
    gate = (times_s > song_s[0]) & (times_s < song_s[-1])
    for (start_s, end_s), (before, after) in zip(pairwise(song_s), pairwise(speech_s), strict=True):
        if before == after:
            gate &= (times_s < start_s) | (times_s > end_s)
    return np.asarray(gaussian_filter1d(gate.astype(float), 1.5, mode="constant"))


def pitch_curve(line: Line, times_s: Floats) -> Floats:
    """In hertz, with short glides between notes and a light vibrato on long ones."""
    notes = [note for syllable in line.syllables for note in syllable.notes]
    starts_s = np.array([note.start for note in notes])
    current = (np.searchsorted(starts_s, times_s + 2 * _GLIDE_S) - 1).clip(0)
    pitches = np.array([float(note.pitch) for note in notes])[current]
    depth = ((times_s - starts_s[current] - _VIBRATO_AFTER_S) / 0.3).clip(0, 1)
    vibrato = _VIBRATO_SEMITONES * depth * np.sin(2 * np.pi * _VIBRATO_HZ * times_s)
    return hertz(gaussian_filter1d(pitches + vibrato, _GLIDE_S / HOP_S))
