"""The one interface behind which a language's rules live."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from generation.music.tune import Slot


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


class Language(Protocol):
    code: str
    name: str
    html_lang: str
    levels: tuple[str, ...]  # easiest first
    default_level: str

    def target(self, typed: str) -> str:
        """A teacher's word or phrase, tidied. Raises WordsError if it cannot be sung."""

    def forms(self, target: str) -> tuple[str, ...]:
        """The spellings that count as singing a target, itself first."""

    def length(self, text: str) -> int:
        """Syllables in the usual reading. Cheap enough for the web process."""

    def title_from(self, targets: Sequence[str]) -> str: ...

    def read(self, text: str, targets: Sequence[str] = ()) -> list[tuple[Word, ...]]:
        """For each word of a line, its usual reading in this context and then any shorter ones."""

    def target_spans(self, words: Sequence[str], target: str) -> list[range]:
        """The runs of whole words that sing a target."""

    def vocabulary(self, level: str) -> Mapping[str, int]:
        """The words that a writer may use at a level, each with its syllable count."""

    def in_level(self, word: str, level: str) -> bool: ...

    def is_unsuitable(self, word: str) -> bool:
        """Whether a word is kept out of children's songs unless the teacher asks for it."""

    def can_end_line(self, word: str) -> bool: ...

    def clashes(self, words: Sequence[Word], slots: Sequence[Slot]) -> int:
        """How often the words' stress or tones pull against these notes."""

    def rhyme(self, sounds: Sequence[str]) -> str:
        """Equal for the sounds of two words that rhyme."""

    def phones(self, sound: str) -> Phones: ...
