"""The one interface behind which a language's rules live."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from generation.errors import WordsError
from generation.music.tune import Slot

_WORD_LISTS_KEPT = 16


@dataclass(frozen=True)
class Word:
    """One way to say a word: its letters cut into syllables, and the sound of each."""

    text: str
    pieces: tuple[str, ...]
    sounds: tuple[str, ...]
    hints: tuple[str, ...]  # what a learner reads above each piece, such as its pinyin

    def __len__(self) -> int:
        return len(self.sounds)


@dataclass(frozen=True)
class Phones:
    """A syllable in the voice's phonetic symbols. The nucleus is what a long note holds."""

    onset: str
    nucleus: str
    coda: str


class Language(ABC):
    code: str
    name: str
    html_lang: str
    levels: tuple[str, ...]  # easiest first
    default_level: str
    grammar_words: frozenset[str]  # what any class is taken to know

    def vocabulary(self, level: str, known: tuple[str, ...] = ()) -> Mapping[str, int]:
        """The words that a writer may use, each with its syllable count. `level` may be empty."""
        return _vocabulary(self, level, known)

    def in_level(self, word: str, level: str, known: tuple[str, ...] = ()) -> bool:
        allowed = _allowed(self, level, known)
        return any(all(part in allowed for part in parts) for parts in self.analyses(word))

    def headword(self, entry: str) -> tuple[str, str]:
        """An entry less a dictionary's habits, and the part of speech that they show, if any."""
        return entry, ""

    def guessed(self, text: str) -> list[str]:
        """The words that no dictionary here lists, whose sound is guessed from their letters."""
        return []

    def misspellings(self, text: str) -> Mapping[str, str]:
        """The words that look like mistakes, each with the word that was likely meant."""
        return {}

    def reading_in(self, target: str, note: str) -> tuple[str, str, Sequence[str]]:
        """How a note says to pronounce a target, the rest of it, and any impossible readings."""
        return "", note, ()

    def corrected(self, text: str, words: Sequence[Word], typed: str) -> list[Word]:
        """A line's words, said as a teacher spells them out."""
        raise WordsError(f"This song is in {self.name}, which has no pinyin to correct.")

    @abstractmethod
    def key(self, word: str) -> str:
        """Equal for two ways of writing one word."""

    @abstractmethod
    def analyses(self, word: str) -> Iterable[Sequence[str]]:
        """Each set of keys from which a learner would understand a word, its own key first."""

    @abstractmethod
    def words_at(self, level: str) -> Iterable[str]:
        """Every word and form at or below a level."""

    @abstractmethod
    def family(self, known: str) -> Iterable[str]:
        """The words and forms that come with knowing a word or a phrase."""

    @abstractmethod
    def target(self, typed: str) -> str:
        """A teacher's word or phrase, tidied. Raises WordsError if it cannot be sung."""

    @abstractmethod
    def forms(self, target: str, part_of_speech: str = "") -> tuple[str, ...]:
        """The spellings that count as singing a target, itself first."""

    @abstractmethod
    def length(self, text: str) -> int:
        """Syllables in the usual reading. Cheap enough for the web process."""

    @abstractmethod
    def title_from(self, targets: Sequence[str]) -> str: ...

    @abstractmethod
    def read(
        self,
        text: str,
        targets: Sequence[str] = (),
        parts: Mapping[str, str] | None = None,
        readings: Mapping[str, str] | None = None,
    ) -> list[tuple[Word, ...]]:
        """For each word of a line, its usual reading in this context and then any shorter ones.

        `parts` gives the part of speech of some spellings, which picks a heteronym's sound.
        `readings` gives some targets a sound that `reading_in` found.
        """

    @abstractmethod
    def spans(self, words: Sequence[str], forms: Sequence[str]) -> list[range]:
        """The runs of whole words that spell one of a target's forms."""

    @abstractmethod
    def is_unsuitable(self, word: str) -> bool:
        """Whether a word is kept out of children's songs unless the teacher asks for it."""

    @abstractmethod
    def can_end_line(self, word: str) -> bool: ...

    @abstractmethod
    def possible_last_words(self, line: str) -> Sequence[str]:
        """Told from the spelling alone, which is quick enough for a whole corpus."""

    @abstractmethod
    def clashes(self, words: Sequence[Word], slots: Sequence[Slot]) -> int:
        """How often the words' stress or tones pull against these notes."""

    @abstractmethod
    def rhyme(self, sounds: Sequence[str]) -> str:
        """Equal for the sounds of two words that rhyme."""

    @abstractmethod
    def phones(self, sound: str) -> Phones: ...


@lru_cache(_WORD_LISTS_KEPT)
def _allowed(language: Language, level: str, known: tuple[str, ...]) -> dict[str, str]:
    """Each allowed word's spelling, by its key."""
    taught = (form for word in known for form in language.family(word))
    spellings = (*taught, *(language.words_at(level) if level else ()), *language.grammar_words)
    return {language.key(spelling): spelling for spelling in spellings}


@lru_cache(_WORD_LISTS_KEPT)
def _vocabulary(language: Language, level: str, known: tuple[str, ...]) -> dict[str, int]:
    return {
        word: language.length(word)
        for word in sorted(_allowed(language, level, known).values())
        if not language.is_unsuitable(word)
    }
