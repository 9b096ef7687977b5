"""The built-in tunes. `assets/tunes/README.md` gives their notation."""

import tomllib
from functools import cache
from itertools import islice
from typing import Any

from generation.assets import ASSETS
from generation.music.harmony import Chord, accompany
from generation.music.metre import bar_of, with_strengths
from generation.music.tune import Note, Phrase, Tune

_PITCH_CLASSES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "Bb": 10, "B": 11}


@cache
def built_in_tunes() -> dict[str, Tune]:
    return {
        path.stem: _tune(tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted((ASSETS / "tunes").glob("*.toml"))
    }


def _tune(score: dict[str, Any]) -> Tune:
    beat_s, per_bar = 60 / score["beats_per_minute"], score["beats_per_bar"]
    melody: list[Note] = []
    position = 0.0
    for written in " ".join(score["phrases"]).split():
        name, _, length = written.partition(":")
        start, position = position, position + float(length or 1)
        pitch = 12 * (int(name[-1]) + 1) + _PITCH_CLASSES[name[:-1]]
        melody.append(Note(pitch, start * beat_s, position * beat_s))
    beats = tuple(
        beat
        for bar in range(int(position / per_bar) + 3)
        for beat in bar_of([(bar * per_bar + i) * beat_s for i in range(per_bar)])
    )
    slots = ((note,) for note in with_strengths(melody, beats))
    phrases = tuple(Phrase(tuple(islice(slots, len(line.split())))) for line in score["phrases"])
    chords = [_chord(name) for name in score["chords"].split() if name != "|"]
    return Tune(score["name"], phrases, beats, accompany(melody, beats, chords))


def _chord(name: str) -> Chord:
    root = _PITCH_CLASSES[name.removesuffix("m")]
    return root, (root + (3 if name.endswith("m") else 4)) % 12, (root + 7) % 12
