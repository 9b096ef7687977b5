"""Reads a list of words as a teacher types, pastes or saves it."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from generation.errors import WordsError

MAX_CHARACTERS = 50_000
_SEPARATORS = re.compile(r"[,;\t|、。]|(?<=[\u3400-\u9fff])\s+(?=[\u3400-\u9fff])")
_NUMBERING = re.compile(r"^\s*(?:\(?\d+[.)、]|[-*•·])\s*")
_HEADERS = frozenset(
    "word words wordlist targetword targetwords term terms vocab vocabulary "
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
    """Words between commas or on lines of their own; in a table, the column headed “word”."""
    lines = [
        line
        for line in unicodedata.normalize("NFKC", text).splitlines()
        if _SEPARATORS.sub("", line).strip('" ') and not line.startswith(("#", "sep="))
    ]
    for at, line in enumerate(lines[:-1]):
        if column := _headed_column(line, lines[at + 1 :]):
            return _tidied(column)
        if not _looks_like_a_title(line):
            break
    if len(lines) > 1 and _is_labelled_title(lines[0]):
        del lines[0]
    return _tidied(cell.rpartition(":")[2] for line in lines for cell in _cells(line))


def _cells(line: str) -> list[str]:
    return _SEPARATORS.split(_NUMBERING.sub("", line))


def _tidied(cells: Iterable[str]) -> list[str]:
    return [word for cell in cells if (word := _NUMBERING.sub("", cell.strip('" ')).strip())]


def _headed_column(header: str, below: Sequence[str]) -> list[str]:
    delimiter = max(",;\t|", key=header.count)
    rows = list(csv.reader([header, *below], delimiter=delimiter, skipinitialspace=True))
    names = [re.sub(r"[\s:_]", "", cell.casefold()) for cell in rows[0]]
    column = next((i for i, name in enumerate(names) if name in _HEADERS), None)
    # Above a shorter row, “word” is one of the words.
    if column is None or len(rows) < 2 or len(rows[1]) < len(names):
        return []
    if len(names) == 1:
        return [cell for line in below for cell in _cells(line)]
    return [row[column] for row in rows[1:] if len(row) > column]


def _looks_like_a_title(line: str) -> bool:
    return bool(re.search(r"[\s\d:]", line.strip()))


def _is_labelled_title(line: str) -> bool:
    """Such as “Unit 3: food”. A title of plain words cannot be told from a phrase to learn."""
    cells = _tidied(_cells(line))
    return len(cells) == 1 and bool(re.search(r"\d|:$", cells[0]))
