"""Reads a MIDI file into parts and beats."""

import io
import warnings
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from generation.errors import TuneError
from generation.music.metre import bar_of
from generation.music.tune import Beat, Note, Part

MAX_BYTES = 5_000_000
MAX_MINUTES = 15
_MOST_NOTES = 100_000
_MOST_BEATS = 20_000
_TIMING_EVENTS = ("set_tempo", "time_signature")


def read_midi(content: bytes, name: str) -> tuple[list[Part], list[Beat]]:
    import mido
    import pretty_midi

    if len(content) > MAX_BYTES:
        raise TuneError(f"“{name}” is larger than the limit of {MAX_BYTES // 10**6} MB.")
    if not content.startswith(b"MThd"):
        raise TuneError(f"“{name}” is not a MIDI file: choose one that ends in .mid or .midi.")
    try:
        file = mido.MidiFile(file=io.BytesIO(content), clip=True)
        if file.ticks_per_beat <= 0:
            raise TuneError(f"“{name}” is timed in film frames, not beats: export it again.")
        _gather_timing(file)
        if _last_note_s(file) > MAX_MINUTES * 60:
            raise TuneError(f"“{name}” is longer than the limit of {MAX_MINUTES} minutes.")
        with warnings.catch_warnings(action="ignore"):
            midi = pretty_midi.PrettyMIDI(mido_object=file)
        parts = [part for part in map(_part, midi.instruments) if part.notes]
        if all(part.is_drum for part in parts):
            found = "only drums" if parts else "no notes"
            raise TuneError(f"“{name}” has {found}, so there is no melody to sing.")
        if sum(len(part.notes) for part in parts) > _MOST_NOTES:
            raise TuneError(f"“{name}” has more than the limit of {_MOST_NOTES:,} notes.")
        return parts, _beats(midi, max(note.end_s for part in parts for note in part.notes))
    except TuneError:
        raise
    # mido and pretty_midi report a damaged file through many kinds of error.
    except Exception as error:
        cause = "it ends too soon" if isinstance(error, EOFError) else str(error)[:80]
        raise TuneError(f"“{name}” is a damaged MIDI file ({cause}).") from error


def _gather_timing(file: Any) -> None:
    """pretty_midi reads tempo and metre from the first track alone, but files put them anywhere."""
    import mido

    timing = []
    for track in file.tracks:
        tick = 0
        for event in track:
            tick += event.time
            if event.type in _TIMING_EVENTS:
                timing.append((tick, event))
    timing.sort(key=lambda pair: pair[0])
    ticks = [0, *(tick for tick, _ in timing)]
    events = [e.copy(time=tick - last) for (tick, e), last in zip(timing, ticks, strict=False)]
    file.tracks.insert(0, mido.MidiTrack([*events, mido.MetaMessage("end_of_track")]))


def _last_note_s(file: Any) -> float:
    """Found before pretty_midi reads the file, since that builds a table of every tick."""
    last_tick = 0
    for track in file.tracks:
        ticks = zip(accumulate(event.time for event in track), track, strict=True)
        last_tick = max([last_tick, *(tick for tick, e in ticks if e.type.startswith("note_"))])
    microseconds, tick, tempo = 0, 0, 500_000
    for event in file.tracks[0]:
        step = min(event.time, last_tick - tick)
        microseconds, tick = microseconds + step * tempo, tick + step
        tempo = getattr(event, "tempo", tempo) if tick < last_tick else tempo
    return float((microseconds + (last_tick - tick) * tempo) / file.ticks_per_beat / 1e6)


def _part(instrument: Any) -> Part:
    notes = sorted(
        (
            Note(int(note.pitch), float(note.start), float(note.end), int(note.velocity))
            for note in instrument.notes
            if note.end > note.start
        ),
        key=lambda note: (note.start_s, -note.pitch),
    )
    return Part(tuple(notes), int(instrument.program), instrument.is_drum, instrument.name)


def _beats(midi: Any, end_s: float) -> list[Beat]:
    """Counted in ticks, and on to two bars past the last note, so that the last bar is whole."""
    metres = {0: (4, 4)} | {
        int(midi.time_to_tick(change.time)): (change.numerator, change.denominator)
        for change in midi.time_signature_changes
    }
    last_tick = int(midi.time_to_tick(end_s))
    bars: list[list[float]] = []
    count = 0
    for start, stop in pairwise([*sorted(tick for tick in metres if tick < last_tick), None]):
        assert start is not None
        numerator, denominator = metres[start]
        per_bar = numerator // 3 if numerator > 3 and numerator % 3 == 0 else numerator
        bar_ticks = 4 * midi.resolution * numerator / denominator
        until = last_tick + 3 * bar_ticks if stop is None else stop
        count += (until - start) / bar_ticks * per_bar
        if count > _MOST_BEATS:
            raise ValueError("its beats are impossibly short")
        for bar in np.arange(start, until, bar_ticks):
            ticks = bar + np.arange(per_bar) * bar_ticks / per_bar
            bars.append(ticks[ticks < until].tolist())
    known_s, bpm = midi.get_tempo_changes()
    known_ticks = [midi.time_to_tick(time_s) for time_s in known_s]
    # tick_to_time would build a table with a row for every tick past the end.
    far_tick = max(known_ticks[-1], bars[-1][-1]) + 1
    far_s = known_s[-1] + (far_tick - known_ticks[-1]) / midi.resolution * 60 / bpm[-1]
    grid = np.array([*known_ticks, far_tick]), np.array([*known_s, far_s])
    return [beat for bar in bars for beat in bar_of(np.interp(bar, *grid).tolist())]
