"""Reads a list of words as a teacher types, pastes or saves it.

Where it is unclear which parts are the words, it asks, and does not sing the wrong ones.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from generation.errors import KnownWordsError, WordsError
from generation.sense import (
    HAN,
    OPEN_NOTE,
    Sense,
    is_latin,
    mask_brackets,
    noted,
    read_entry,
    without_phonetics,
)
from generation.wordtable import SAVED_ROW, is_word_heading, read_table

MAX_CHARACTERS = 50_000
MAX_KNOWN_CHARACTERS = 500_000
_LONGEST_ROW = 100_000
_LONGEST_NOTED = 300
_FULL_STOP = r"(?<=\w\w)(?<!\b(?:vt|vi|sb))(?<!\b(?:adj|adv|phr|sth))(?<!\b(?:prep|pron|conj))\.\s"
_SEPARATOR = re.compile(rf"[,;\t|、。•·!?]|{_FULL_STOP}|\s\d+[.)]|(?<={HAN})\s+(?={HAN})")
_NUMERAL = "一二三四五六七八九十"
_NUMBERING = re.compile(
    rf"^\s*(?:\(?\d+[.)、]|\(?[a-z]\)|[-*–]|[{_NUMERAL}]+、(?=[^、{_NUMERAL}]+$))\s*"
)
_TITLE = re.compile(r"[^\W\d][^:=(]*\s\d|.*:$|第.+(?:课|課|单元|單元)")  # Unit 3, Fruit:, 第3课
_SET_APART = re.compile(r"(\w+(?: \w+)+)\r?\n\s*\n(?:\S.*(?:\n|$)){2,}")
_LINES_ABOVE_HEADING = 10
_DEFINITION = re.compile(r"(?:an?|to|the) ", re.IGNORECASE)


def read_text(path: Path, limit: int = MAX_CHARACTERS) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(limit + 1)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise WordsError(f"“{path.name}” is not UTF-8 text: save it again as plain text in UTF-8.")
    if len(text) > limit:
        raise WordsError(f"“{path.name}” is longer than the limit of {limit:,} characters.")
    return text


def parse_words(text: str) -> list[Sense]:
    """Entries between commas or on lines of their own; in a table, the column headed “word”."""
    senses = []
    for entry, *notes in _entries(text, _entries_to_sing):
        sense = read_entry(entry)
        if notes:
            *meaning, reading = notes
            sense = replace(
                noted(sense.target, sense.note, *meaning), reading=noted("", reading).gloss
            )
        senses.append(sense)
    return senses


def parse_known_words(text: str) -> list[str]:
    """The same layouts, but an unclear entry is left for `make_brief` to name and leave out."""
    try:
        return [entry for entry, *_ in _entries(text, _entries_known)]
    except WordsError as error:
        raise KnownWordsError(f"In the known words: {error}") from error


def _entries(text: str, read_lines: Callable[[Sequence[str]], Iterable[str]]) -> list[list[str]]:
    """Each entry as it is typed, then any notes from other columns."""
    plain = unicodedata.normalize("NFKC", re.sub("[①-⑳]", ",", text))
    lines = [
        line
        for line in plain.splitlines()
        if re.search(r"[^\W_]", line) and not line.startswith(("#", "sep=", "```"))
    ]
    if any(len(line) > _LONGEST_ROW for line in lines):
        raise WordsError(f"A line of the list is longer than {_LONGEST_ROW:,} characters.")
    if (rows := read_table(lines)) is not None:
        return [[entry, *notes] for word, *notes in rows if (entry := _tidied(word))]
    body = _below_heading(lines)
    if len(body) == len(lines) and (apart := _SET_APART.fullmatch(text.strip())):
        raise WordsError(f"“{apart[1]}” stands apart like a title: remove it, or the empty line.")
    is_saved = all(SAVED_ROW.search(mask_brackets(line)) for line in body) and "，" not in text
    if len(body) > 1 and is_saved:
        raise WordsError(
            "This looks like a table: put “word” above the column to sing, or put one word "
            "on each line."
        )
    return [[entry] for entry in read_lines(body)]


def _below_heading(lines: Sequence[str]) -> Sequence[str]:
    for at, line in enumerate(lines[:-1][:_LINES_ABOVE_HEADING]):
        # Below other words, “word” is one of the words.
        if is_word_heading(line) and all(re.search(r"[\s\d:]", top.strip()) for top in lines[:at]):
            return lines[at + 1 :]
    first = _cells(lines[0]) if len(lines) > 1 else []
    return lines[1:] if len(first) == 1 and _TITLE.match(first[0]) else lines


def _entries_to_sing(lines: Sequence[str]) -> Iterator[str]:
    rows = [cells for line in lines if (cells := _cells(line))]
    noted_rows = sum(_has_open_note(cells[0]) for cells in rows)
    is_glossary = noted_rows == len(rows) > 1
    for number, cells in enumerate(rows):
        entries = _with_whole_notes(cells, is_glossary)
        is_lone_label = number == 0 and noted_rows == 1 < len(rows) and cells[0][0].isupper()
        if is_lone_label and _is_bare_note(cells[0]):
            raise _label_or_note(cells)
        for entry in entries:
            if _has_open_note(entry) and _is_chain(entry):
                raise _label_or_note([entry])
            yield entry


def _entries_known(lines: Sequence[str]) -> Iterator[str]:
    """A class that has met “Fruit: apple, pear” knows all three words, whichever is the label."""
    for line in lines:
        try:
            yield from list(_entries_to_sing([line]))
        except WordsError:
            yield from _cells(OPEN_NOTE.sub(",", line))


def _with_whole_notes(cells: Sequence[str], is_glossary: bool) -> list[str]:
    """Joins a note that commas have cut. “Fruit: apple, pear” may be a label and two words."""
    entries: list[str] = []
    is_definition = is_glossary and _defines(cells)
    for cell in cells:
        if not entries or _has_open_note(cell) or not _open_note(entries[-1]):
            entries.append(cell)
        elif is_latin(cell) != is_latin(_head(entries[-1])) or is_definition:
            entries[-1] = f"{entries[-1]}, {cell}"[:_LONGEST_NOTED]
        elif is_latin(_open_note(entries[-1])) != is_latin(cell):
            entries.append(cell)
        else:
            raise _label_or_note(cells)
    return entries


def _defines(cells: Sequence[str]) -> bool:
    """Whether a glossary's row reads as one definition, and not as a label and its words."""
    pieces = [_open_note(cells[0]), *cells[1:]]
    openings = [bool(_DEFINITION.match(piece)) for piece in pieces]
    return (
        "=" in cells[0]
        or read_entry(cells[0]).part_of_speech != ""
        or any(len(piece.split()) > 3 for piece in pieces)
        or (openings[0] and not all(openings))
    )


def _is_bare_note(entry: str) -> bool:
    """Whether nothing but a colon or a dash marks the rest as a note."""
    sense = read_entry(entry)
    return (
        bool(sense.gloss)
        and not (sense.part_of_speech or "=" in entry or _DEFINITION.match(sense.gloss))
        and is_latin(sense.gloss) == is_latin(sense.target)
    )


def _is_chain(entry: str) -> bool:
    """Whether a note runs on into more words, as in “cat - dog - pig” or “cat 猫 dog 狗”."""
    head, *notes = re.split(rf"\s[-–—]\s|(?<={HAN})\s|\s(?={HAN})", mask_brackets(entry))
    later = [note for note in notes[1:] if re.search(r"[^\W_]", note)]
    return any(is_latin(note) == is_latin(head) for note in later)


def _label_or_note(cells: Sequence[str]) -> WordsError:
    return WordsError(
        f"It is unclear which words of “{', '.join(cells)[:60]}” are to be sung: remove a label, "
        "and put a meaning in brackets."
    )


def _has_open_note(entry: str) -> bool:
    return _head(entry) != entry


def _head(entry: str) -> str:
    mark = OPEN_NOTE.search(mask_brackets(entry))
    return entry[: mark.start()] if mark else entry


def _open_note(entry: str) -> str:
    """The gloss that follows a mark outside brackets, and so has no clear end."""
    return noted("", entry.removeprefix(_head(entry))).gloss.lstrip("→ ")


def _cells(line: str) -> list[str]:
    text = re.sub(r"\(\d+\)", ",", _NUMBERING.sub("", without_phonetics(line)))
    cuts = [0, *(at for cut in _SEPARATOR.finditer(mask_brackets(text)) for at in cut.span()), None]
    cells = (text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return list(filter(None, map(_tidied, cells)))


def _tidied(cell: str) -> str:
    return _NUMBERING.sub("", cell.strip('" ')).strip()
