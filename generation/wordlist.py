"""Reads a list of words as a teacher types, pastes or saves it."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from generation.errors import WordsError

MAX_CHARACTERS = 50_000
_SEPARATORS = re.compile(
    r"[,;\t|、。•·!?]|(?<=\w\w)\.\s|\s\d+[.)]|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])"
)
_NUMBERING = re.compile(
    r"^\s*(?:\(?\d+[.)、]|\(?[a-z]\)|[-*]|[一二三四五六七八九十]+、(?=[^、一二三四五六七八九十]+$))\s*"
)
_TITLE = re.compile(r"[^\W\d].*(?:\s\d|:$)|^第.+(?:课|課|单元|單元)")  # “Unit 3”, “Fruit:”, “第3课”
_SET_APART = re.compile(r"(\w+(?: \w+)+)\r?\n\s*\n(?:\S.*(?:\n|$)){2,}")
_SAVED_ROW = re.compile(r"\S[,;\t|][^\s,;|]")  # people type a space after a comma; programs do not
_NOTE = re.compile(r"[:=(\[<>/]|\s[-–—]\s")
_HEADER_WITHIN_LINES = 10
_OTHER_HEADERS = frozenset(("meaning", "definition", "translation", "gloss", "pinyin"))
_HEADERS = frozenset(
    "word words wordlist targetword targetwords vocab vocabulary "
    "词 词语 生词 单词 词汇 詞語 生詞 單詞 詞彙".split()
)


def read_text(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise WordsError(f"“{path.name}” is not UTF-8 text: save it again as plain text in UTF-8.")
    if len(text) > MAX_CHARACTERS:
        raise WordsError(
            f"“{path.name}” is longer than the limit of {MAX_CHARACTERS:,} characters."
        )
    return text


def parse_words(text: str) -> list[str]:
    """Words between commas or on lines of their own; in a table, the column headed “word”.

    Where it is unclear which parts are the words, it asks, and does not sing the wrong ones.
    """
    lines = [
        line
        for line in unicodedata.normalize("NFKC", re.sub("[①-⑳]", ",", text)).splitlines()
        if _SEPARATORS.sub("", line).strip('" ') and not line.startswith(("#", "sep=", "```"))
    ]
    words = _headed_column(lines)
    if words is None:
        if len(lines) > 1 and len(_cells(lines[0])) == 1 and _TITLE.search(_cells(lines[0])[0]):
            del lines[0]
        elif apart := _SET_APART.fullmatch(text.strip()):
            raise WordsError(
                f"“{apart[1].strip()}” stands apart like a title: remove it, or the empty line."
            )
        if len(lines) > 1 and all(map(_SAVED_ROW.search, lines)) and "，" not in text:
            raise WordsError(
                "This looks like a table: put “word” above the column to sing, or put one word "
                "on each line."
            )
        words = [cell for line in lines for cell in _cells(line)]
    if noted := next(filter(_NOTE.search, words), None):
        raise WordsError(f"“{noted[:60]}” has a note or a label with it: keep only the word.")
    return words


def _cells(line: str) -> list[str]:
    return _tidied(_SEPARATORS.split(_NUMBERING.sub("", line)))


def _tidied(cells: Iterable[str]) -> list[str]:
    return [word for cell in cells if (word := _NUMBERING.sub("", cell.strip('" ')).strip())]


def _headed_column(lines: Sequence[str]) -> list[str] | None:
    for at, header in enumerate(lines[:_HEADER_WITHIN_LINES]):
        delimiter = max(",;\t|", key=header.count)
        # A line at a time, so that a stray quotation mark cannot swallow the rows below it.
        names, *rows = (
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            for line in lines[at:]
        )
        keys = [re.sub(r"[\s:_]", "", name.casefold()) for name in names]
        column = next((i for i, key in enumerate(keys) if key in _HEADERS), None)
        # Below other words, or above a shorter row, “word” is one of the words.
        if column is None or not rows or len(rows[0]) < len(names):
            continue
        if len(names) > 1 and (_SAVED_ROW.search(header) or not _OTHER_HEADERS.isdisjoint(keys)):
            return _tidied(row[column] for row in rows if len(row) > column)
        if len(names) == 1 and all(re.search(r"[\s\d:]", line.strip()) for line in lines[:at]):
            return [cell for line in lines[at + 1 :] for cell in _cells(line)]
    return None
