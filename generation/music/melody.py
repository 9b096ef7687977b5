"""Finds the part that a person would sing, and leaves the rest as its backing."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generation.music.tune import Note, Part

_CHORD_SPREAD_S = 0.035  # notes that start this close together were meant as one chord
_MELODY_NAME = re.compile(r"melod|vocal|voice|vox|\bsing|soprano|\blead\b", re.IGNORECASE)
_NOT_THE_LEAD = re.compile(r"back|harmon|counter|guitar|synth|\bsub", re.IGNORECASE)


def split_melody(parts: Sequence[Part]) -> tuple[list[Note], list[Part]]:
    """The melody, one note at a time, and every other note."""
    lines = {i: _top_line(part.notes) for i, part in enumerate(parts) if not part.is_drum}
    longest_s = max(_sounding_s(line) for line in lines.values())
    chosen = max(lines, key=lambda i: _tunefulness(parts[i], lines[i], longest_s))
    line, taken = lines[chosen], set(lines[chosen])
    backing = list(parts)
    backing[chosen] = replace(
        parts[chosen], notes=tuple(note for note in parts[chosen].notes if note not in taken)
    )
    limits_s = [*(note.start_s for note in line[1:]), np.inf]
    melody = [replace(n, end_s=min(n.end_s, end)) for n, end in zip(line, limits_s, strict=True)]
    return melody, [part for part in backing if part.notes]


def _top_line(notes: Sequence[Note]) -> list[Note]:
    """The highest note of each chord, without those played beneath a note that is still held."""
    line: list[Note] = []
    for note in notes:
        last = line[-1] if line else None
        if last and note.start_s - last.start_s < _CHORD_SPREAD_S:
            line[-1] = max(last, note, key=lambda n: n.pitch)
        elif not (last and note.pitch < last.pitch - 2 and _held_over(last, note)):
            line.append(note)
    return line


def _held_over(held: Note, later: Note) -> bool:
    """Players overlap neighbouring notes a little, which is not the same as holding one."""
    return held.end_s - later.start_s > max(0.08, 0.6 * later.duration_s)


def _sounding_s(line: Sequence[Note]) -> float:
    return float(np.minimum(np.diff([note.start_s for note in line]), 1.0).sum()) + 1.0


def _tunefulness(part: Part, line: Sequence[Note], longest_s: float) -> float:
    """Sung lines are single, long, mostly stepwise, and in a voice's range and pace."""
    pitches = np.array([note.pitch for note in line])
    steps = np.abs(np.diff(pitches)) if len(line) > 1 else np.zeros(1)
    gaps_s = np.diff([note.start_s for note in line]) if len(line) > 1 else np.ones(1)
    named = _MELODY_NAME.search(part.name) and not _NOT_THE_LEAD.search(part.name)
    return float(
        3.0 * bool(named)
        + 1.5 * len(line) / len(part.notes)
        + 1.5 * np.log(_sounding_s(line) / longest_s).clip(max=-0.4)
        + 3.0 * np.mean(steps <= 5)
        - 3.0 * max(np.mean(steps == 0) - 0.5, 0)
        - 0.25 * max(62 - np.median(pitches), np.median(pitches) - 79, 0)
        - 1.0 * np.mean((gaps_s < 0.11) | (gaps_s > 1.5))
    )
