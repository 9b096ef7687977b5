"""Which endings would make a verse rhyme, and how much each is wanted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from generation.language import get_language
from generation.language.base import Language, Word
from generation.lyrics.corpus import corpus_of, read_corpus
from generation.lyrics.writer import LineRequest

VERSE_LINES = 4
# How well each pair of a verse's lines is heard to rhyme.
_PAIRS = {(0, 1): 0.8, (2, 3): 1.0, (1, 3): 1.0, (0, 2): 0.7, (1, 2): 0.6, (0, 3): 0.7}
_LAST_CHANCE = 2.5
_NOT_YET_RHYMED = 1.7
_ALREADY_RHYMED = 0.5
_SET_UP = 0.55
_EASY_RHYME = 600  # lines of the corpus that end on it


class Ending(NamedTuple):
    word: str
    rhyme: str


class Rhymes:
    """Worth is a share of what one good rhyme is worth."""

    def __init__(self, request: LineRequest) -> None:
        self._brief = brief = request.brief
        self._language = language = get_language(brief.language)
        self._classes = _classes(language, brief.level, brief.known_words)
        first, place = request.index // VERSE_LINES * VERSE_LINES, request.index % VERSE_LINES
        verse = {at: line for at in range(VERSE_LINES) if (line := request.locked.get(first + at))}
        ends = {
            at: ending_of(line.words[-1], line.last_sounds, language) for at, line in verse.items()
        }
        is_open, is_last = not is_rhymed(ends.values()), len(verse) == VERSE_LINES - 1
        self._is_open, self.is_last_chance = is_open, is_open and is_last
        self._set_up = _SET_UP * (is_open and not is_last)
        need = (_LAST_CHANCE if is_last else _NOT_YET_RHYMED) if is_open else _ALREADY_RHYMED
        self._partners: dict[str, tuple[str, float]] = {}
        for at, end in ends.items():
            # A third line on one rhyme would drone.
            if not any(is_rhymed((end, other)) for other in ends.values()):
                worth = need * _PAIRS[min(at, place), max(at, place)]
                self._partners[end.rhyme] = end.word, worth

    @property
    def wanted(self) -> list[str]:
        """The rhymes on which the line could answer another, while its verse has none."""
        return list(self._partners) if self._is_open else []

    def endings(self, also: Sequence[str] = ()) -> dict[str, float]:
        """The allowed words, and those of `also`, that would rhyme, each with its worth."""
        words = [word for rhyme in self._partners for word in self._classes.get(rhyme, ())]
        worths = {w: self.completes(self._brief.read(w)[-1][0]) for w in (*words, *also)}
        return {word: worth for word, worth in worths.items() if worth}

    def worth(self, last: Word) -> float:
        """A line that does not rhyme can still end on a word that a later one can rhyme with."""
        words = self._classes.get(self._language.rhyme(last.sounds), {})
        ease = min((sum(words.values()) - words.get(last.text, 0)) / _EASY_RHYME, 1) ** 0.5
        return self.completes(last) or self._set_up * ease

    def completes(self, last: Word) -> float:
        partner, worth = self._partners.get(self._language.rhyme(last.sounds), ("", 0.0))
        return worth * (partner != last.text.casefold())


def ending_of(word: str, sounds: Sequence[str], language: Language) -> Ending:
    return Ending(word.casefold(), language.rhyme(sounds))


def is_rhymed(verse: Iterable[Ending]) -> bool:
    """Whether two different words share a rhyme."""
    endings = set(verse)
    return len({ending.rhyme for ending in endings}) < len(endings)


@lru_cache(8)
def _classes(language: Language, level: str, known: tuple[str, ...]) -> dict[str, dict[str, int]]:
    """The allowed words by their rhymes, each with one more than the corpus lines that it ends."""
    ended = _line_endings(language)
    classes: dict[str, dict[str, int]] = defaultdict(dict)
    for word in filter(language.can_end_line, language.vocabulary(level, known)):
        classes[language.rhyme(language.read(word)[-1][0].sounds)][word] = ended[word] + 1
    return dict(classes)


@cache
def _line_endings(language: Language) -> Counter[str]:
    lines = (line.text for song in read_corpus(corpus_of(language.code)) for line in song.lines)
    return Counter(word for line in lines for word in language.possible_last_words(line[:-1]))
