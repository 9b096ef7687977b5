"""The pseudo-melody corpus (section 3.3): lines, each with a scansion made from its tones."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from pathlib import Path

from generation.errors import WordsError
from generation.language import get_language
from generation.language.base import Word
from generation.language.contour import contour
from generation.language.mandarin import simplified
from generation.lyrics.corpus import CorpusLine, CorpusSong, corpus_of, read_corpus
from generation.lyrics.scansion.asks import Ask
from generation.lyrics.scansion.melody import m_scansion
from generation.lyrics.scansion.symbols import l_scansion

_MANDARIN = get_language("zh")
_SENTENCES = Path("zh-tatoeba", "cmn_sentences_clean.tsv")
_STORIES = Path("zh-storybooks", "stories.jsonl")
_PLAIN_SENTENCE = re.compile("(?:[\u4e00-\u9fff]{2,}，)?[\u4e00-\u9fff]{2,}[。？！]")
_TOP_LEVEL = "HSK5"
_HEIGHTS = (0, 3, 5)
_INTERVALS = (1, 2, 2, 2, 3, 3, 4, 5, 7)  # semitones, about as often as in songs
# How often an example is like each kind of request.
_UNTITLED = 0.15
_RHYMED = 0.4
_NO_KEYWORD = 0.15
_SAME_NOTE = 0.2
_AGAINST_THE_TONES = 0.05


@dataclass(frozen=True)
class Lesson:
    title: str
    lines: tuple[tuple[Ask, str], ...]


def training_songs() -> list[CorpusSong]:
    return [song for song in read_corpus(corpus_of("zh")) if not song.is_held_out]


def public_sentences(corpora: Path) -> Iterator[str]:
    for row in (corpora / _SENTENCES).read_text(encoding="utf-8").splitlines():
        yield row.split("\t")[-1]
    for row in (corpora / _STORIES).read_text(encoding="utf-8").splitlines():
        yield from re.findall("[^。？！]+[。？！]", "".join(json.loads(row)["pages"]))


def plain_sentences(corpora: Path) -> list[CorpusSong]:
    """Those that a child could sing, each as an untitled song. The level keeps out names."""

    def is_plain(text: str) -> bool:
        if not (_PLAIN_SENTENCE.fullmatch(text) and 3 <= _MANDARIN.length(text) <= 16):
            return False
        try:
            words = [word.text for word in _words(text)]
        except WordsError:
            return False
        return all(
            _MANDARIN.in_level(w, _TOP_LEVEL) and not _MANDARIN.is_unsuitable(w) for w in words
        )

    texts = dict.fromkeys(map(simplified, public_sentences(corpora)))
    return [CorpusSong("", _TOP_LEVEL, (CorpusLine(text),)) for text in texts if is_plain(text)]


def lessons_from(songs: Sequence[CorpusSong], rng: random.Random) -> Iterator[Lesson]:
    """Each pass over the same songs asks for them in another way."""
    for song in songs:
        heights = rng.choice(_HEIGHTS)
        lines = tuple((_ask_for(line.text, heights, rng), line.text) for line in song.lines)
        keywords = [ask.keyword for ask, _ in lines if ask.keyword]
        is_untitled = song.title and keywords and rng.random() < _UNTITLED
        yield Lesson(_MANDARIN.title_from(keywords) if is_untitled else song.title, lines)


def pseudo_melody(sounds: Sequence[str], rng: random.Random) -> list[int]:
    """Pitches that rise and fall with the L-scansion, as loosely as a good song's do.

    The paper trains on the L-scansion itself. A model then takes each symbol for an order, and
    few sentences have just those tones.
    """
    steps = []
    for segment in contour(l_scansion(sounds, 5)):
        chances = 1 - _SAME_NOTE - _AGAINST_THE_TONES, _SAME_NOTE, _AGAINST_THE_TONES
        way = (segment or rng.choice((-1, 1))) * rng.choices((1, 0, -1), chances)[0]
        steps.append(way * rng.choice(_INTERVALS))
    return list(accumulate(steps, initial=60))


def _ask_for(text: str, heights: int, rng: random.Random) -> Ask:
    words = _words(text)
    sounds = [sound for word in words for sound in word.sounds]
    weights = [0.1 if w.text in _MANDARIN.grammar_words else min(len(w), 2) ** 2 for w in words]
    return Ask(
        keyword=rng.choices(words, weights)[0].text if rng.random() > _NO_KEYWORD else "",
        size=len(sounds),
        heights=heights,
        scansion=m_scansion(pseudo_melody(sounds, rng), heights) if heights else (),
        rhyme=_MANDARIN.rhyme(sounds) if rng.random() < _RHYMED else "",
    )


@cache
def _words(text: str) -> list[Word]:
    return [choices[0] for choices in _MANDARIN.read(text)]
