"""One entry of a word list: a target, and a teacher's note on which meaning is taught."""

import re
from dataclasses import dataclass

from generation.errors import WordsError

MAX_GLOSS_LENGTH = 160
HAN = "[\u3400-\u9fff]"
_OTHER_SCRIPT = "[\u0370-\u1dff\u3040-\ud7af]"  # neither Latin letters nor punctuation
_LABELS = {
    "noun": "noun nouns n 名 名词 名詞",
    "verb": "verb verbs v vb vt vi phrv phrasalverb 动 动词 動 動詞",
    "adjective": "adjective adjectives adj 形 形容词 形容詞",
    "adverb": "adverb adverbs adv 副 副词 副詞",
    "preposition": "preposition prep 介 介词 介詞",
    "": "pronoun pron conjunction conj interj excl det num phrase phr 量 量词 代 代词 连 连词 助词",
}
_PARTS = {label: part for part, labels in _LABELS.items() for label in labels.split()}
_SHORT_LABEL = r"(?:n|v|vt|vi|adj|adv|prep|pron|conj|phr)"
_BRACKET = re.compile(r"[(\[【](?:[^()\[\]【】]|\([^()]*\))*[)\]】]")
_PHONETICS = re.compile(r"\s/[^/\s][^/]*/(?!\w)|\[(?=[^][]*[ˈˌːəɪʊæɒɔʌʃθðŋ])[^][]*]")
_NO_GLOSS = frozenset(("s", "es", "to", "sb", "sth", "sb/sth"))
_MASKED_LABEL = r"\(%+\)"
# Where a note starts that runs to the end of its entry.
OPEN_NOTE = re.compile(
    rf"[:=→–—]|\s-\s|\s(?={_SHORT_LABEL}(?:\.|$))|(?<=[a-z])\s(?={_OTHER_SCRIPT})"
    rf"|(?<={HAN})\s(?=[A-Za-zà-ǜ])|(?<=\S)\s?(?={_MASKED_LABEL}\s?[^\W\d])"
)


@dataclass(frozen=True)
class Sense:
    """Which of a spelling's meanings is being taught."""

    target: str
    part_of_speech: str = ""  # one of tagger.PARTS_OF_SPEECH
    gloss: str = ""
    reading: str = ""  # how it is pronounced, such as its pinyin

    @property
    def note(self) -> str:
        meaning = ", ".join(filter(None, (self.reading, self.gloss)))
        return ": ".join(filter(None, (self.part_of_speech, meaning)))

    def __str__(self) -> str:
        """As `read_entry` reads it."""
        return f"{self.target} ({self.note})" if self.note else self.target


def read_entry(entry: str) -> Sense:
    """Reads “bat”, “bat (n.)”, “bat = a flying animal”, “bat n. 蝙蝠” and the like."""
    text = without_phonetics(entry).strip()
    mark = OPEN_NOTE.search(mask_brackets(text))
    head, tail = (text[: mark.start()], text[mark.end() :]) if mark else (text, "")
    pieces = [piece.strip() for piece in _BRACKET.split(head) if piece.strip(" .")]
    if len(pieces) != 1 or re.search(r"[()\[\]【】]", pieces[0]):
        raise WordsError(f"“{entry[:60]}” is unclear: put the word first, and a note in brackets.")
    if len(re.findall(rf"\b{_SHORT_LABEL}\.(?![/&,)])|{_MASKED_LABEL}", mask_brackets(tail))) > 1:
        raise WordsError(f"“{entry[:60]}” holds two words or senses: give each a line of its own.")
    return noted(pieces[0], *(found[1:-1] for found in _BRACKET.findall(head)), tail)


def noted(target: str, *notes: str) -> Sense:
    """Each note is a part of speech, a gloss, or the first and then the second."""
    parts, glosses = set(), []
    for note in notes:
        gloss = re.sub(r"\s?[(\[【)\]】][()\[\]【】\s,]*", ", ", " ".join(note.split())).strip(
            '" ,:=-–—'
        )
        while (label := _leading_label(gloss)) is not None:
            parts.add(_PARTS[_label_key(label)])
            gloss = gloss[len(label) :].lstrip(" .,;:=/&-–—")
        if gloss and gloss not in _NO_GLOSS:
            glosses.append(gloss)
    part = parts.pop() if len(parts) == 1 else ""
    return Sense(target, part, "; ".join(glosses)[:MAX_GLOSS_LENGTH].strip())


def mask_brackets(text: str) -> str:
    """The same length, with nothing left in brackets that could pass for a separator."""

    def masked(found: re.Match[str]) -> str:
        inside = found[0][1:-1]
        return f"({('%' if _label_key(inside) in _PARTS else '_') * len(inside)})"

    return _BRACKET.sub(masked, text)


def without_phonetics(text: str) -> str:
    return _PHONETICS.sub("", text)


def is_latin(text: str) -> bool:
    return re.search(_OTHER_SCRIPT, text) is None


def _leading_label(note: str) -> str | None:
    found = re.match(r"(?:phr(?:asal|\.)? )?[^\W\d]+(?=$|\s?[.,;:=/&–—-]| [^a-z])", note, re.I)
    return found[0] if found and _label_key(found[0]) in _PARTS else None


def _label_key(label: str) -> str:
    return re.sub(r"[ .]", "", label.casefold())
