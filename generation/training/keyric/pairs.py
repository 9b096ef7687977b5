"""Lyrics paired with phrases: from English scores, or verses set to phrases of their length."""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from generation.errors import WordsongError
from generation.language import get_language
from generation.music.tune import Phrase
from generation.training.scores import known_songs

_SCORES = ("songs-nursery", "songs-hymns", "songs-lieder")
_HELD_OUT_ONE_IN = 8
_LONGEST_SONG = 16
_LEAST_ENGLISH = 0.75  # share of words


@dataclass(frozen=True)
class PairedSong:
    lines: tuple[str, ...]
    phrases: tuple[Phrase, ...]

    @property
    def is_held_out(self) -> bool:
        """By its opening letters, so that two settings of one poem fall on the same side."""
        opening = re.sub("[^a-z]", "", "".join(self.lines).lower())[:12]
        return zlib.crc32(opening.encode()) % _HELD_OUT_ONE_IN == 0


def paired_songs(corpora: Path) -> list[PairedSong]:
    vocabulary = get_language("en").vocabulary("C2")
    songs = []
    for name in _SCORES:
        if not (corpora / name).is_dir():
            raise WordsongError(f"The folder {corpora} has no {name}.")
        for score in known_songs(corpora / name):
            lines = score.lines[:_LONGEST_SONG]
            words = re.findall(r"[^\W\d]+", " ".join(text for text, _ in lines).lower())
            if sum(word in vocabulary for word in words) > _LEAST_ENGLISH * len(words):
                songs.append(PairedSong(*zip(*lines, strict=True)))
    if not songs:
        raise WordsongError(f"The folder {corpora} has no scores with English lyrics.")
    return songs


class PhrasePool:
    def __init__(self, songs: Sequence[PairedSong]) -> None:
        self.phrases = [phrase for song in songs for phrase in song.phrases]
        self._by_length: dict[int, list[int]] = defaultdict(list)
        for number, phrase in enumerate(self.phrases):
            self._by_length[len(phrase.slots)].append(number)

    def draw(self, lengths: Sequence[int], random: np.random.Generator) -> list[int]:
        """For each count of syllables, the number of a phrase that is as near it as any."""
        nearest = (min(self._by_length, key=lambda size: abs(size - n)) for n in lengths)
        return [(pool := self._by_length[size])[random.integers(len(pool))] for size in nearest]
