"""The languages that Wordsong sings."""

from generation.errors import WordsError
from generation.language.base import Language
from generation.language.english import English
from generation.language.mandarin import Mandarin

LANGUAGES: dict[str, Language] = {"en": English(), "zh": Mandarin()}


def get_language(code: str) -> Language:
    if code not in LANGUAGES:
        raise WordsError(f"“{code}” is not a language here: choose {' or '.join(LANGUAGES)}.")
    return LANGUAGES[code]
