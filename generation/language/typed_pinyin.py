"""Pinyin as a teacher types it: with marks or numbers, spaced or not.

The characters show where each syllable ends. Here a syllable that was typed bare has no tone.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from generation.errors import WordsError
from generation.language import cedict, pinyin
from generation.language.script import simplified
from generation.language.tones import CITATION_TONES, ERHUA

_TONES = {"\u0304": "1", "\u0301": "2", "\u030c": "3", "\u0306": "3", "\u0300": "4", "0": "5"}
_MARK = "[\u0304\u0301\u030c\u0306\u0300]"
_TONE = re.compile(f"{_MARK}|[0-5]")
_GAP = r"[\s'’·,;.!?、。-]*"
_NAMED = re.compile(r"([\u3400-\u9fff〇]+)\s*[=:]\s*([^\u3400-\u9fff〇=]*)")
_AFTER_SANDHI = ("yi2", "yi4", "bu2", "bu4")
_LONGEST_READING = 120


def from_note(target: str, note: str) -> tuple[str, str, list[str]]:
    """A target's reading, the rest of the note, and any pinyin there that cannot be the reading."""
    word, pieces = simplified(target), re.split(r"\s*([,;/]|:(?= ))\s*", note)
    found: list[tuple[str, int, str]] = []
    wrong = []
    for at, piece in enumerate(pieces):
        parts = piece.split()
        # Only its tones set a reading apart from a meaning that follows with no comma.
        for end in range(len(parts), 0, -1):
            typed = " ".join(parts[:end])
            is_toned = _TONE.search(_plain(typed)) is not None
            is_whole = end == len(parts) or (is_toned and not _is_toned_pinyin(parts[end]))
            if is_whole and (syllables := _reading(word, typed)):
                found.append((_printed(syllables), at, " ".join(parts[end:])))
                break
        else:
            if any(map(_is_toned_pinyin, (piece, *parts[:1]))):
                wrong.append(piece)
    if len({reading for reading, _, _ in found}) != 1:
        return "", note, wrong
    reading, at, pieces[at] = found[0]
    rest = "".join(f"{piece} " if piece in (",", ";", ":") else piece for piece in pieces)
    return reading, re.sub(r"[,;/:] ?(?=[,;/:])", "", rest).strip(" ,;/:-–—"), wrong


def _reading(word: str, typed: str) -> list[str] | None:
    """Each character's syllable before sandhi, if that is a reading of the simplified word."""
    if (syllables := _cut(word, typed)) is None:
        return None
    if not _TONE.search(_plain(typed)):
        return _with_tones(word, syllables)
    syllables = [
        CITATION_TONES.get(character, syllable) if syllable in _AFTER_SANDHI else syllable
        for character, syllable in zip(word, _as_written(word, syllables), strict=True)
    ]
    pairs = zip(word, syllables, strict=True)
    return syllables if all(s[-1] == "5" or s in cedict.possible(c) for c, s in pairs) else None


def corrected(line: str, saved: Sequence[str], typed: str) -> tuple[list[str], set[int]]:
    """A line's syllables as the teacher has them, and the places that sandhi must leave alone."""
    syllables, settled = list(saved), set(range(len(line)))
    given: dict[int, str] = {}
    for start, reading in _corrections(line, typed):
        given.update(enumerate(reading, start))
        if len(reading) > 1:  # only 一=yī, by itself, asks for no sandhi
            settled -= set(range(start, start + len(reading)))
    for at, syllable in given.items():
        if syllable == saved[at] or "r5" in (syllable, saved[at]):
            continue
        syllables[at] = syllable
        if at > 0 and at - 1 not in given and saved[at - 1] in _AFTER_SANDHI:
            syllables[at - 1] = CITATION_TONES.get(line[at - 1], saved[at - 1])
            settled.discard(at - 1)
    return syllables, settled


def _corrections(line: str, typed: str) -> Iterator[tuple[int, list[str]]]:
    """Each run of new syllables, after the place where it starts."""
    text = unicodedata.normalize("NFKC", typed)
    named = _NAMED.findall(text)
    if re.search(r"[\u3400-\u9fff=]", _NAMED.sub("", text)) or (
        named and re.search(r"\w", _NAMED.sub("", text))
    ):
        raise WordsError(
            f"“{typed[:60]}” is unclear: give the whole line's pinyin, or words as in 长=zhǎng."
        )
    for characters, reading in named or [(line, text)]:
        word = simplified(characters)
        if word not in line:
            raise WordsError(f"“{characters}” is not in this line.")
        syllables = _checked(word, reading)
        yield from ((found.start(), syllables) for found in re.finditer(word, line))


def from_printed(word: str, reading: str) -> list[str]:
    """The syllables behind a reading that `from_note` gave."""
    return list(map(_toned, _cut(word, reading) or ()))


def from_hint(piece: str, hint: str) -> list[str]:
    """The syllables behind the pinyin that is shown above a character, or above one and 儿."""
    return [_toned(_numbered(_plain(hint)[: -1 if piece[1:] else None])), *["r5"] * len(piece[1:])]


def _checked(word: str, typed: str) -> list[str]:
    """Any tone is taken, because a teacher may know better than the dictionary."""
    if (syllables := _cut(word, typed)) is None:
        raise WordsError(_fault(word, typed))
    for character, syllable in zip(word, syllables, strict=True):
        if not (_TONE.search(_plain(typed)) or _toned(syllable) in cedict.possible(character)):
            raise WordsError(f"“{syllable}” needs a tone: a mark, or a number from 1 to 5.")
    return _as_written(word, syllables)


def _fault(word: str, typed: str) -> str:
    pieces = re.findall(f"(?:{ERHUA.pattern}|.)(?:{ERHUA.pattern})?", word)
    given = re.findall(r"[^\s,;.!?、。]+", typed)
    if len(given) == len(pieces):
        for piece, syllable in zip(pieces, given, strict=True):
            if _cut(piece, syllable) is None:
                known = sorted(s for s in cedict.possible(piece[0]) if s != "r5")
                return (
                    f"“{syllable[:20]}” is not a reading of {piece}, which can be "
                    f"{' or '.join(map(pinyin.marked, known))}."
                )
    return (
        f"{word} has {len(pieces)} syllable{'s' * (len(pieces) > 1)}, and the pinyin has "
        f"{len(given)}: give one for each, with spaces between them."
    )


def _cut(word: str, typed: str) -> list[str] | None:
    plain = _plain(typed)
    if not re.search("[a-z]", plain) or len(plain) > _LONGEST_READING + 8 * len(word):
        return None
    joined = {found.start() for found in ERHUA.finditer(word)}
    spellings = (
        {"r", "er"} if at in joined else {s[:-1] for s in cedict.possible(character)} - {"r"}
        for at, character in enumerate(word)
    )
    groups = (f"((?:{'|'.join(map(_markable, sorted(each)))})[0-5]?)" for each in spellings)
    if not (found := re.fullmatch(_GAP + _GAP.join(groups) + _GAP, plain)):
        return None
    syllables = list(map(_numbered, found.groups()))
    for at in joined:
        if not syllables[at - 1][-1].isdigit():  # as in dianr3
            syllables[at - 1] += syllables[at].lstrip("er")
        syllables[at] = "r5"
    return syllables


def _with_tones(word: str, bare: Sequence[str]) -> list[str] | None:
    """Pinyin with no tones counts where it picks out one reading, or spells a particle."""
    listed = {*cedict.dictionary().get(word, ()), cedict.usual(word)}
    fitting = [r for r in listed if [s[:-1] for s in r] == [s.rstrip("5") for s in bare]]
    light = [r for r in fitting if len(word) == 1 and r[0][-1] == "5"]
    return list(chosen[0]) if len(chosen := light or fitting) == 1 else None


def _as_written(word: str, typed: Sequence[str]) -> list[str]:
    """Gives a bare syllable the neutral tone, and reads níhǎo as nǐhǎo."""
    syllables = list(map(_toned, typed))
    for at, (character, syllable) in enumerate(zip(word, syllables, strict=True)):
        possible, third = cedict.possible(character), f"{syllable[:-1]}3"
        is_raised = syllable[-1] == "2" and "".join(typed[at + 1 : at + 2])[-1:] in ("2", "3")
        if is_raised and syllable not in possible and third in possible:
            syllables[at] = third
    return syllables


def _is_toned_pinyin(text: str) -> bool:
    plain = _plain(text)
    return bool(_TONE.search(plain)) and all(
        _any_syllables().fullmatch(run[:_LONGEST_READING])
        for run in re.findall(r"[^\W\d]+", re.sub(_MARK, "", plain)) or [""]
    )


@cache
def _any_syllables() -> re.Pattern[str]:
    known = {s[:-1] for syllables in cedict.by_character().values() for s in syllables}
    sung = sorted(s for s in known if re.fullmatch("[a-z]*[aeiouv][a-z]*", s))
    return re.compile(f"(?:(?:{'|'.join(sung)})r?){{1,6}}")


def _printed(syllables: Sequence[str]) -> str:
    return "".join("r" if s == "r5" else f" {pinyin.marked(s)}" for s in syllables).strip()


def _plain(typed: str) -> str:
    """Lower case, with `v` for ü and each tone mark after its letter."""
    text = unicodedata.normalize("NFKD", typed.lower()).replace("ɑ", "a").replace("ɡ", "g")
    return re.sub("(?<=[ln])(?:u\u0308|u:|u(?=e))", "v", text).replace("u\u0308", "u")


def _markable(letters: str) -> str:
    return "".join(f"{re.escape(letter)}{_MARK}?" for letter in letters)


def _numbered(plain: str) -> str:
    tones = [_TONES.get(tone, tone) for tone in _TONE.findall(plain)]
    return _TONE.sub("", plain) + "".join(tones[-1:])


def _toned(syllable: str) -> str:
    return syllable if syllable[-1].isdigit() else f"{syllable}5"
