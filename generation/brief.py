"""What a teacher asks for."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from generation.errors import KnownWordsError, SpellingError, WordsError
from generation.language import get_language
from generation.language.base import Language, Word
from generation.sense import Sense as Sense
from generation.sense import read_entry

MAX_WORDS = 500
MAX_KNOWN_WORDS = 5000
MAX_GUESSED_WORDS = 30
MAX_LINES = 64
MAX_TITLE_LENGTH = 80
VOICES = ("high", "low")
_MOST_NAMED = 10
_LONGEST_NAMED = 40
_NOT_A_LYRIC = re.compile(r"\s*(\[.*]|【.*】)?\s*")  # an empty line, or a label such as [Chorus]


@dataclass(frozen=True)
class Brief:
    """Build one with `make_brief`, which checks it."""

    language: str
    targets: tuple[str, ...]
    level: str  # empty when the known words alone are allowed
    title: str  # may be empty; a title that the teacher gives is the song's theme
    line_count: int | None  # None leaves the length to the tune
    seed: int
    voice: str
    lyrics: tuple[str, ...] = ()  # given lines, which are sung as they are
    chorus: bool = False  # whether some lines return with the same words
    senses: tuple[Sense, ...] = ()
    inflect: bool = True
    known_words: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()  # entries of the known words that could not be read
    unused_readings: tuple[str, ...] = ()  # each after its word

    @property
    def heading(self) -> str:
        if self.title or not self.targets:
            return self.title or self.lyrics[0][:MAX_TITLE_LENGTH]
        return get_language(self.language).title_from(self.targets)[:MAX_TITLE_LENGTH]

    @property
    def vocabulary(self) -> Mapping[str, int]:
        """The other words that a writer may use, each with its syllable count."""
        return get_language(self.language).vocabulary(self.level, self.known_words)

    @property
    def guessed_words(self) -> list[str]:
        """The teacher's words whose sound is guessed from their letters."""
        found = map(get_language(self.language).guessed, (*self.targets, *self.lyrics))
        return list(dict.fromkeys(word for words in found for word in words))

    @property
    def notices(self) -> list[str]:
        """What the teacher should know about how their words were read."""
        named = {
            "Not in the dictionary, so check the spelling and the sound": self.guessed_words,
            "Left out of the known words, because they could not be read": self.left_out,
            "Pinyin left out, because the word cannot be read so or has a reading already": (
                self.unused_readings
            ),
        }
        return [f"{why}: {_some(words)}." for why, words in named.items() if words]

    @property
    def readings(self) -> Mapping[str, str]:
        """The targets whose pronunciation the teacher gave."""
        return {sense.target: sense.reading for sense in self.senses if sense.reading}

    def allows(self, word: str) -> bool:
        return get_language(self.language).in_level(word, self.level, self.known_words)

    def sense(self, target: str) -> Sense:
        return next((sense for sense in self.senses if sense.target == target), Sense(target))

    def forms(self, target: str) -> tuple[str, ...]:
        """The spellings that count as singing a target, itself first."""
        if not self.inflect:
            return (target,)
        return get_language(self.language).forms(target, self.sense(target).part_of_speech)

    def read(self, text: str) -> list[tuple[Word, ...]]:
        """Each word's readings, with a target said as the teacher or its part of speech has it."""
        parts = {form: s.part_of_speech for s in self.senses for form in self.forms(s.target)}
        return get_language(self.language).read(text, self.targets, parts, self.readings)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Brief":
        fields: dict[str, Any] = {
            key: tuple(v) if isinstance(v, list) else v for key, v in data.items()
        }
        fields["senses"] = tuple(Sense(**sense) for sense in data.get("senses", ()))
        return cls(**fields)


def make_brief(
    language_code: str,
    words: Iterable[str | Sense] = (),
    *,
    lyrics: Iterable[str] | None = None,
    level: str | None = None,
    title: str = "",
    line_count: int | None = None,
    seed: int = 0,
    voice: str = "high",
    chorus: bool = False,
    inflect: bool = True,
    known_words: Iterable[str] | None = None,
    trust_spelling: bool = False,
) -> Brief:
    language = get_language(language_code)
    typed = list(words)
    if len(typed) > MAX_WORDS:
        raise WordsError(f"The list has {len(typed)} words, and the limit is {MAX_WORDS}.")
    senses, unused_readings = _senses(language, typed)
    targets = tuple(sense.target for sense in senses)
    known, left_out = ((), ()) if known_words is None else _known(language, list(known_words))

    given = tuple(line.strip() for line in lyrics or () if not _NOT_A_LYRIC.fullmatch(line))
    if lyrics is None and not targets:
        raise WordsError("The word list is empty: give at least one word.")
    if lyrics is not None and not given:
        raise WordsError("The lyrics are empty: give at least one line.")
    if given and chorus:
        raise WordsError("Given lyrics are sung as they are: write the chorus out in them.")
    if given and line_count not in (None, len(given)):
        raise WordsError(f"The lyrics have {len(given)} lines, but {line_count} were asked for.")
    line_count = len(given) or line_count
    if line_count is not None and not 1 <= line_count <= MAX_LINES:
        raise WordsError(f"A song has from 1 to {MAX_LINES} lines, not {line_count}.")
    if len(targets) > (line_count or MAX_LINES):
        raise WordsError(
            f"{len(targets)} words need {len(targets)} lines, one each, and this song "
            f"can have only {line_count or MAX_LINES}."
        )

    level = re.sub(r"[\s-]", "", level or ("" if known else language.default_level)).upper()
    if level not in language.levels and (level or not known):
        raise WordsError(
            f"“{level}” is not a level for {language.name}: "
            f"choose from {', '.join(language.levels)}."
        )
    if voice not in VOICES:
        raise WordsError(f"“{voice}” is not a voice: choose {' or '.join(VOICES)}.")
    title = " ".join(unicodedata.normalize("NFC", title).split())
    if len(title) > MAX_TITLE_LENGTH:
        raise WordsError(f"The title is longer than {MAX_TITLE_LENGTH} characters.")
    brief = Brief(
        language.code,
        targets,
        level,
        title,
        line_count,
        seed,
        voice,
        given,
        chorus,
        senses=tuple(sense for sense in senses if sense.note),
        inflect=inflect,
        known_words=known,
        left_out=left_out,
        unused_readings=unused_readings,
    )
    _check_spelling(brief, trust_spelling)
    return brief


def _sense(language: Language, entry: str | Sense) -> Sense:
    typed = read_entry(entry) if isinstance(entry, str) else entry
    headword, shown_part = language.headword(typed.target)
    part = typed.part_of_speech or shown_part
    return replace(typed, target=language.target(headword), part_of_speech=part)


def _with_reading(language: Language, typed: Sense) -> tuple[Sense, list[str]]:
    """Takes the reading from its own column or out of the gloss. Also gives impossible ones."""
    in_column, _, wrong_in_column = language.reading_in(typed.target, typed.reading)
    in_gloss, gloss, wrong_in_gloss = language.reading_in(typed.target, typed.gloss)
    sense = replace(typed, gloss=gloss, reading=in_column or in_gloss)
    return sense, [*wrong_in_column, *wrong_in_gloss]


def _senses(
    language: Language, entries: Iterable[str | Sense]
) -> tuple[list[Sense], tuple[str, ...]]:
    """One for each spelling, because nothing in a line shows which of two senses it sings.

    The readings that cannot be used come second.
    """
    senses: dict[str, Sense] = {}
    unused: list[str] = []
    for entry in entries:
        new, wrong = _with_reading(language, _sense(language, entry))
        old = senses.get(new.target.casefold(), new)
        notes = (old.part_of_speech, new.part_of_speech), (old.gloss, new.gloss)
        if any(first and second and first != second for first, second in notes):
            raise WordsError(
                f"“{old}” and “{new}” are two senses of one word: keep one, and give the other "
                "a song of its own."
            )
        reading = old.reading or new.reading
        wrong += {new.reading} - {reading, ""}
        unused += (f"{new.target} ({other[:_LONGEST_NAMED]})" for other in wrong)
        part, gloss = (first or second for first, second in notes)
        senses[new.target.casefold()] = Sense(old.target, part, gloss, reading)
    return list(senses.values()), tuple(unused)


def _known(language: Language, entries: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The usable words, and the entries that are left out. A guessed word may be a mistake."""
    if len(entries) > MAX_KNOWN_WORDS:
        raise KnownWordsError(
            f"There are {len(entries):,} known words, and the limit is {MAX_KNOWN_WORDS:,}."
        )
    if not entries:
        raise KnownWordsError("The list of known words is empty.")
    known, left_out = set(), []
    for entry in entries:
        try:
            word = _sense(language, entry).target
            is_usable = not language.guessed(word) and language.read(word)
        except WordsError:
            is_usable = False
        if is_usable:
            known.add(word)
        else:
            left_out.append(entry[:_LONGEST_NAMED])
    if 2 * len(left_out) > len(entries):
        raise KnownWordsError(
            f"Most of the known words cannot be read as {language.name}: {_some(left_out)}."
        )
    return tuple(sorted(known)), tuple(left_out)


def _check_spelling(brief: Brief, is_trusted: bool) -> None:
    language, guessed = get_language(brief.language), brief.guessed_words
    if len(guessed) > MAX_GUESSED_WORDS:
        raise WordsError(
            f"{len(guessed)} of the words are not in the {language.name} dictionary, and the "
            f"limit is {MAX_GUESSED_WORDS}: {_some(guessed)}."
        )
    if not is_trusted and (meant := language.misspellings(" ".join(brief.targets + brief.lyrics))):
        doubts = [f"“{word}” may be a misspelling of “{other}”" for word, other in meant.items()]
        raise SpellingError(f"{_some(doubts)}.")


def _some(words: Sequence[str]) -> str:
    more = len(words) - _MOST_NAMED
    return ", ".join(words[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")
