import io
import os
import subprocess
import sys
from pathlib import Path

import mido
import pytest

from generation.music.tune import Note, Phrase, Strength

ROOT = Path(__file__).parent.parent
# Lightly Row, as (pitch, beats): four phrases of 6, 7, 6 and 5 notes.
LIGHTLY_ROW = [
    *zip([67, 64, 64, 65, 62, 62], [1, 1, 2, 1, 1, 2], strict=True),
    *zip([60, 62, 64, 65, 67, 67, 67], [1, 1, 1, 1, 1, 1, 2], strict=True),
    *zip([67, 64, 64, 65, 62, 62], [1, 1, 2, 1, 1, 2], strict=True),
    *zip([60, 64, 67, 67, 64], [1, 1, 1, 1, 4], strict=True),
]
# Two passages of four lines, each line two bars long. The second lies higher.
VERSE = [
    note
    for line in ("0 2 4 0 2 4 2", "5 4 2 0 2 2 4", "0 4 2 5 4 2 0", "2 2 4 5 4 2 0")
    for note in zip([60 + int(step) for step in line.split()], [1] * 6 + [2], strict=True)
]
CHORUS = [
    note
    for line in ("7 9 12 12 9 7", "9 9 11 12 11 7", "12 11 9 7 9 11", "9 7 9 11 14 12")
    for note in zip([60 + int(step) for step in line.split()], [1] * 5 + [3], strict=True)
]


def track(notes, channel=0, name="", events=()):
    """Each note is (pitch, beats): a tuple of pitches is a chord, and None is a rest."""
    messages, wait = [mido.MetaMessage("track_name", name=name), *events], 0
    for pitches, beats in notes:
        ticks = round(480 * beats)
        if pitches is None:
            wait += ticks
            continue
        chord = pitches if isinstance(pitches, tuple) else (pitches,)
        for kind, time in ("note_on", wait), ("note_off", ticks):
            for i, pitch in enumerate(chord):
                messages.append(
                    mido.Message(kind, channel=channel, note=pitch, time=time * (not i))
                )
        wait = 0
    return mido.MidiTrack(messages)


def midi(*tracks):
    file = io.BytesIO()
    mido.MidiFile(tracks=list(tracks), ticks_per_beat=480).save(file=file)
    return file.getvalue()


def phrase(size, pitches=None, strengths=None):
    pitches, strengths = pitches or [60] * size, strengths or [Strength.BEAT] * size
    notes = (Note(pitches[i], i / 2, (i + 1) / 2, strength=strengths[i]) for i in range(size))
    return Phrase(tuple((note,) for note in notes))


def manage(*arguments, **environment):
    return subprocess.run(
        [sys.executable, ROOT / "manage.py", *map(str, arguments)],
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
    )


def require(found, what):
    """Skips without an outside program, but fails in CI, which must install it."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


def totals(shares):
    found = {}
    for name, part, whole in shares:
        before = found.get(name, (0, 0))
        found[name] = before[0] + part, before[1] + whole
    return found
