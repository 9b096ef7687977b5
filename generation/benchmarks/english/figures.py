"""The English figures that need no labels."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from generation.benchmarks.lyrics.figures import Share, checks_of, other_words
from generation.benchmarks.lyrics.report import Lyrics
from generation.language.inflection import lemmas
from generation.language.tagger import tag
from generation.pipeline import Plan
from generation.training.keyric.embedding import embed

COSINES = ("local coherence", "global coherence")
# Conjunctions, subordinators and pronouns, as the tagger names them.
_COHESIVE = ("CJ", "PN", "DPS", "DTQ", "AVQ")


def of_the_songs(
    graded: Mapping[str, str], songs: Lyrics, plans: Sequence[Plan]
) -> Iterator[Share]:
    """`graded` is an outside list of levels."""
    for lines, plan in zip(songs, plans, strict=True):
        checks = checks_of(lines, plan)
        for word in other_words(checks):
            yield "in level by CEFR-J", _level(word, graded) <= plan.brief.level, 1
        for check in (check for check in checks.values() if check.fits):
            yield "stress clash", check.clashes, sum(len(word) > 1 for word in check.words)


def of_the_text(songs: Lyrics) -> Iterator[Share]:
    yield cohesive_words([line for song in songs for line in song])
    yield from _coherence(songs)


def cohesive_words(lines: Sequence[str]) -> Share:
    words = [word for line in lines for word in tag(line) if word.tag != "PUN"]
    return "cohesive words", sum(word.tag.startswith(_COHESIVE) for word in words), len(words)


def _coherence(songs: Lyrics) -> Iterator[Share]:
    """Sentence-embedding cosines: of each line with the next, and with the rest of its song."""
    vectors = embed([line for song in songs for line in song])
    for song in np.split(vectors, np.cumsum([len(song) for song in songs])[:-1]):
        if len(song) > 1:
            yield "local coherence", float((song[1:] * song[:-1]).sum()), len(song) - 1
            rest = song.sum(0) - song
            cosines = (song * rest).sum(1) / np.linalg.norm(rest, axis=1)
            yield "global coherence", float(cosines.sum()), len(song)


def read_levels(path: Path) -> dict[str, str]:
    """The CEFR-J vocabulary profile: each headword's easiest level."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["CEFR"], reverse=True)
    return {word: row["CEFR"] for row in rows for word in row["headword"].lower().split("/")}


def _level(word: str, graded: Mapping[str, str]) -> str:
    stem = tag(word)[0]
    spellings = {word.lower(), stem.text.lower(), stem.lemma.lower(), *lemmas(word.lower())}
    return min((graded[spelling] for spelling in spellings if spelling in graded), default="C2")
