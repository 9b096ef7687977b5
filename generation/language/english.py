"""English: CMUdict for sounds, cefrpy for levels, lemminflect for word forms."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from generation.assets import word_list
from generation.errors import WordsError
from generation.language import arpabet, cefr, citation, heteronyms, inflection, spelling
from generation.language.base import Language, Phones, Word
from generation.language.inflection import BASIC, BASIC_VERBS, lemmas
from generation.music.tune import Slot, main_note

_WORD = re.compile(r"\w+(?:['’-]\w+)*")
_LONGEST_WORD = 45
_UNSUITABLE = word_list("en-unsuitable")
_NAMES = word_list("en-names")
_UNFINISHED = word_list("en-unfinished")


class English(Language):
    code = "en"
    name = "English"
    html_lang = "en"
    levels: tuple[str, ...] = cefr.LEVELS
    default_level = "A2"
    grammar_words = word_list("en-grammar")

    def key(self, word: str) -> str:
        return _key(word)

    def analyses(self, word: str) -> Iterable[Sequence[str]]:
        key = _key(word)
        return [key], re.sub(r"'(?:s|ll|d|re|ve)$", "", key).split("-")

    def words_at(self, level: str) -> Iterable[str]:
        return _words_at(level)

    def family(self, known: str) -> Iterable[str]:
        for word in known.split():
            yield word
            for lemma in {word} & lemmas(word) or lemmas(word) or {word}:
                yield from inflection.family(lemma)

    def headword(self, entry: str) -> tuple[str, str]:
        return citation.headword(entry)

    def guessed(self, text: str) -> list[str]:
        return [word for word in _words(text) if not arpabet.lookup(_key(word))]

    def misspellings(self, text: str) -> Mapping[str, str]:
        words = dict.fromkeys(_words(text))
        meant = {word: spelling.likely_meant(_key(word), word.islower()) for word in words}
        return {word: other for word, other in meant.items() if other}

    def target(self, typed: str) -> str:
        text = unicodedata.normalize("NFKC", typed).replace("’", "'")
        words = _words(text)
        if not words:
            raise WordsError(f"“{typed}” has no letters to sing.")
        if " ".join(words) not in " ".join(text.split()):
            raise WordsError(f"“{typed}” has punctuation inside it: put commas between words.")
        return " ".join(map(_usual_case, words))

    def forms(self, target: str, part_of_speech: str = "") -> tuple[str, ...]:
        return inflection.regular_forms(target, part_of_speech)

    def length(self, text: str) -> int:
        return sum(len(choices[0]) for choices in self.read(text))

    def title_from(self, targets: Sequence[str]) -> str:
        names = [target[0].upper() + target[1:] for target in targets[:3]]
        return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))

    def read(
        self,
        text: str,
        targets: Sequence[str] = (),
        parts: Mapping[str, str] | None = None,
        readings: Mapping[str, str] | None = None,
    ) -> list[tuple[Word, ...]]:
        words = _words(text)
        keys = [_key(word) for word in words]
        uses = {
            span[0] if part == "verb" else span[-1]: part
            for form, part in (parts or {}).items()
            for span in self.spans(words, [form])
        }
        return [
            tuple(
                arpabet.to_word(word, reading)
                for reading in heteronyms.in_context(keys[at], previous, uses.get(at, ""))
            )
            for at, (word, previous) in enumerate(zip(words, [None, *keys], strict=False))
        ]

    def spans(self, words: Sequence[str], forms: Sequence[str]) -> list[range]:
        keys = [_key(word) for word in words]
        wanted = [[_key(word) for word in form.split()] for form in forms]
        return [
            range(start, start + len(form))
            for start in range(len(keys))
            for form in wanted
            if keys[start : start + len(form)] == form
        ]

    def is_unsuitable(self, word: str) -> bool:
        key = _key(word)
        return not _UNSUITABLE.isdisjoint({key, key.removesuffix("s"), *lemmas(key)})

    def can_end_line(self, word: str) -> bool:
        return _key(word) not in _UNFINISHED

    def possible_last_words(self, line: str) -> Sequence[str]:
        return line.split()[-1:]

    def clashes(self, words: Sequence[Word], slots: Sequence[Slot]) -> int:
        """Words whose main stress starts on a weaker beat than one of their unstressed ones."""
        beats = iter(main_note(slot).strength for slot in slots)
        count = 0
        for word in words:
            placed = list(zip(word.sounds, beats, strict=False))
            main = [beat for sound, beat in placed if "1" in sound]
            weak = [beat for sound, beat in placed if "0" in sound]
            count += bool(main and weak and max(main) < max(weak))
        return count

    def rhyme(self, sounds: Sequence[str]) -> str:
        phones = " ".join(sounds).split()
        stressed = [i for i, phone in enumerate(phones) if phone[-1] in "12"]
        vowels = stressed or [i for i, phone in enumerate(phones) if phone[-1] == "0"]
        return " ".join(phone.rstrip("012") for phone in phones[vowels[-1] :])

    def phones(self, sound: str) -> Phones:
        return arpabet.phones(sound)


def _key(word: str) -> str:
    """Lower case, with accents dropped as CMUdict drops them ("café")."""
    letters = unicodedata.normalize("NFKD", word.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _words(text: str) -> list[str]:
    """Raises WordsError for one that cannot be sung."""
    words: list[str] = _WORD.findall(text)
    for word in words:
        key = _key(word)
        if re.search(r"\d", key):
            raise WordsError(f"“{word}” has digits: write the number in words.")
        if not key.isascii():
            raise WordsError(f"“{word}” is not an English word.")
        if len(key) > _LONGEST_WORD or not (arpabet.lookup(key) or spelling.is_sayable(key)):
            raise WordsError(
                f"“{word[:_LONGEST_WORD]}” is not in the English dictionary, and its sound cannot "
                "be guessed: check its spelling and its language."
            )
        if not heteronyms.in_context(key, None):
            raise WordsError(f"“{word}” has no vowel, so it cannot be sung on a note.")
    return words


def _usual_case(word: str) -> str:
    """Capitals come from a spreadsheet or a phone's keyboard more often than from a name."""
    lower = word.lower()
    if word in BASIC or word in _NAMES:
        return word
    if lower in BASIC or lemmas(lower):
        return lower
    if lower.capitalize() in BASIC or (word.isupper() and len(word) > 3):
        return lower.capitalize()
    return word


@cache
def _words_at(level: str) -> list[str]:
    # Names, abbreviations and stray letters are nobody's lemma.
    headwords = [
        word
        for word in cefr.graded_words(level)
        if word in cefr.HEADWORDS
        or (len(word) > 2 and arpabet.lookup(word) and word in lemmas(word))
    ]
    forms = {form for word in (*headwords, *BASIC_VERBS) for form in inflection.family(word)}
    return [*sorted(forms), *sorted(BASIC)]
