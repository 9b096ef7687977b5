"""Cantonese songs, whose tones follow their melodies, as lessons for Mandarin (section 3.2)."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from music21.humdrum.spineParser import hdStringToNote

from generation.errors import WordsongError
from generation.language.contour import TONE_HEIGHTS
from generation.lyrics.scansion.symbols import NEUTRAL, Scansion, l_scansion

# Table 1: the heights of tones 1 to 9, in the paper's 6-, 5- and 3-tone representations.
REPRESENTATIONS = {
    6: (5, 4, 3, 1, 2.5, 2, 5, 3, 2),
    5: (5, 4, 3, 1, 3, 2, 5, 3, 2),
    3: (5, 5, 4, 1, 3, 3, 5, 3, 3),
}
LEAST_SIMILARITY = 0.6
_MANDARIN_TONES_UPWARDS = sorted(TONE_HEIGHTS, key=TONE_HEIGHTS.__getitem__)
_JYUTPING = re.compile(r"[a-z]+[1-9]")
_PITCHES = re.compile(r"\d+(,\d+)*(\s+\d+(,\d+)*)*")


@dataclass(frozen=True)
class SungLine:
    text: str
    tones: tuple[int, ...]  # Cantonese, 1 to 9
    pitches: tuple[int, ...]  # each syllable's first note

    def scansion(self, heights: int) -> Scansion:
        """The five Cantonese heights become the Mandarin tones of the same rank."""
        ranks = (int(REPRESENTATIONS[5][tone - 1]) for tone in self.tones)
        return l_scansion([_MANDARIN_TONES_UPWARDS[rank - 1] for rank in ranks], heights)


@dataclass(frozen=True)
class SungSong:
    name: str
    lines: tuple[SungLine, ...]

    def similarity(self, representation: int = 6) -> float:
        """The cosine of the tones' and the melody's intervals, within lines.

        Heights and pitches themselves are all positive, so theirs is high in any language.
        """
        heights = REPRESENTATIONS[representation]
        steps = [step for line in self.lines for step in pairwise(line.tones)]
        tones = [heights[b - 1] - heights[a - 1] for a, b in steps]
        notes = [b - a for line in self.lines for a, b in pairwise(line.pitches)]
        lengths = np.linalg.norm(tones) * np.linalg.norm(notes)
        return float(np.dot(tones, notes) / lengths) if lengths else 0.0


def cantonese_songs(songs: Iterable[SungSong], representation: int = 6) -> list[SungSong]:
    """Read in Cantonese, a song in another language does not follow its melody."""
    return [song for song in songs if song.similarity(representation) >= LEAST_SIMILARITY]


def usable_lines(songs: Iterable[SungSong]) -> list[SungLine]:
    """No Mandarin sentence starts on a neutral tone."""
    return [line for song in songs for line in song.lines if line.scansion(5)[0] != NEUTRAL]


def read_cantopop(corpora: Path) -> list[SungSong]:
    """Humdrum files with a spine each of notes, characters and Jyutping."""
    return [_read_kern(path) for path in _files(corpora / "songs-cantopop", "*.krn")]


def read_icomposer(
    corpora: Path, jyutping: Callable[[str], Sequence[str | None]]
) -> list[SungSong]:
    """Rows of characters, each above its MIDI pitches. `jyutping` reads each character of a text.

    A line is left out if a character has no reading or no pitch.
    """
    songs = []
    for path in _files(corpora / "songs-icomposer" / "lyrics_note", "*.txt"):
        rows, lines = [row.strip() for row in _rows(path)], []
        for words, notes in pairwise(rows):
            if _PITCHES.fullmatch(notes):
                text = "".join(words.split())
                sounds = [sound or "" for sound in jyutping(text)]
                pitches = [int(slur.partition(",")[0]) for slur in notes.split()]
                if len(sounds) == len(pitches) and all(map(_JYUTPING.fullmatch, sounds)):
                    lines.append(_line(zip(text, sounds, pitches, strict=True)))
        songs.append(SungSong(path.stem.strip(), tuple(lines)))
    return songs


def _read_kern(path: Path) -> SungSong:
    phrases: list[list[tuple[str, str, int]]] = [[]]
    for number, row in enumerate(_rows(path), 1):
        if not row or row[0] in "!*=":
            continue
        try:
            note, character, sound = row.split("\t")
            if "{" in note:
                phrases.append([])
            if _JYUTPING.fullmatch(sound):
                phrases[-1].append((character, sound, _midi_pitch(note)))
        except ValueError:
            raise WordsongError(
                f"Line {number} of {path} is not a note, a character and its Jyutping."
            ) from None
    return SungSong(path.stem, tuple(_line(phrase) for phrase in phrases if phrase))


@cache
def _midi_pitch(token: str) -> int:
    if not (name := re.search(r"[A-Ga-g]+[#-]*", token)):
        raise ValueError(token)
    return int(hdStringToNote(f"4{name[0]}").pitch.midi)


def _line(syllables: Iterable[tuple[str, str, int]]) -> SungLine:
    characters, sounds, pitches = zip(*syllables, strict=True)
    return SungLine("".join(characters), tuple(int(sound[-1]) for sound in sounds), pitches)


def _rows(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig", errors="replace").splitlines()


def _files(folder: Path, pattern: str) -> list[Path]:
    if not (paths := sorted(folder.glob(pattern))):
        raise WordsongError(f"{folder} holds no {pattern} files.")
    return paths
