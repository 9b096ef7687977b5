"""Changes one line of a finished song while the others stay locked."""

from dataclasses import replace

from generation.brief import Brief
from generation.errors import WordsError
from generation.language import get_language
from generation.language.base import Word
from generation.lyrics.check import check_line, set_to_notes
from generation.lyrics.compose import candidates
from generation.lyrics.writer import LineRequest, Writer
from generation.music.tune import Note, Phrase, Strength
from generation.song import Line, Song

_ALTERNATIVES = 5
_EFFORT = 2
_MOST_WORDS_SHARED = 0.75


def alternatives(song: Song, brief: Brief, index: int, writer: Writer) -> list[str]:
    """Other lines for one place, best first, that differ by more than a word."""
    line = song.lines[index]
    same = _same_words(song, index)
    locked = {at: other for at, other in enumerate(song.lines) if at not in same}
    needed = _sung_only_here(song, brief, index)
    keyword = line.keyword if line.keyword in needed or not needed else needed[0]
    request = LineRequest(brief, _phrase_of(line), keyword, index, locked, _EFFORT)
    found = candidates(request, writer, wanted=_ALTERNATIVES)
    offered, seen = [], [set(line.words)]
    for candidate in (one for one in found if one.is_sound or not found[0].is_sound):
        words = {word.text for word in candidate.check.words}
        is_new = all(len(words & other) <= _MOST_WORDS_SHARED * len(words) for other in seen)
        if is_new and set(needed) <= set(candidate.check.targets_sung):
            offered.append(candidate.check.text)
            seen.append(words)
    return offered[:_ALTERNATIVES]


def with_line(song: Song, brief: Brief, index: int, text: str) -> Song:
    """A line of a chorus changes wherever it is sung."""
    lines, text = list(song.lines), " ".join(text.split())
    for at in _same_words(song, index):
        check = check_line(text, _phrase_of(lines[at]), brief)
        if not check.fits:
            raise WordsError(
                f"Line {at + 1} has notes for {len(lines[at].syllables)} syllables, and the new "
                f"words have {check.syllable_count}."
            )
        for target in _sung_only_here(song, brief, index):
            if target not in check.targets_sung:
                raise WordsError(f"Only line {at + 1} sings “{target}”: keep it in the new words.")
        lines[at] = set_to_notes(text, check.phrase, brief, lines[at].keyword)
    return replace(song, lines=tuple(lines))


def with_reading(song: Song, index: int, typed: str) -> Song:
    """The same words, said as a teacher spells them out, wherever a chorus sings them."""
    language, lines = get_language(song.language), list(song.lines)
    for at in _same_words(song, index):
        words = language.corrected(lines[at].text, _words_of(lines[at]), typed)
        said = (pair for word in words for pair in zip(word.sounds, word.hints, strict=True))
        syllables = tuple(
            replace(syllable, sound=sound, hint=hint)
            for syllable, (sound, hint) in zip(lines[at].syllables, said, strict=True)
        )
        lines[at] = replace(lines[at], syllables=syllables)
    return replace(song, lines=tuple(lines))


def _words_of(line: Line) -> list[Word]:
    rows = [
        [(s.text, s.sound, s.hint) for s in line.syllables if s.word == index]
        for index in range(len(line.words))
    ]
    return [Word(text, *zip(*row, strict=True)) for text, row in zip(line.words, rows, strict=True)]


def _same_words(song: Song, index: int) -> list[int]:
    return [at for at, line in enumerate(song.lines) if line.text == song.lines[index].text]


def _sung_only_here(song: Song, brief: Brief, index: int) -> list[str]:
    sung = {
        line.text: check_line(line.text, _phrase_of(line), brief).targets_sung
        for line in song.lines
    }
    here = sung.pop(song.lines[index].text)
    return [target for target in here if all(target not in others for others in sung.values())]


def _phrase_of(line: Line) -> Phrase:
    return Phrase(
        tuple(
            tuple(Note(n.pitch, n.start, n.end, strength=Strength(s.beat)) for n in s.notes)
            for s in line.syllables
        )
    )
