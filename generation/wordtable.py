"""Reads a word list that is a table with a heading, as a spreadsheet saves or pastes it."""

import csv
import re
from collections.abc import Sequence
from functools import partial

# People type a space after a comma; programs do not.
SAVED_ROW = re.compile(r"\S[,;\t|][^\s,;|]")
_HEADING_WITHIN_LINES = 10
_WORD = frozenset(
    "word words wordlist targetword targetwords headword vocab vocabulary knownwords "
    "词 词语 生词 单词 词汇 詞語 生詞 單詞 詞彙".split()
)
_PART = frozenset("pos partofspeech wordclass wordtype 词性 詞性".split())
_GLOSS = frozenset(
    "meaning meanings definition translation gloss sense english chinese "
    "意思 释义 释義 釋義 词义 詞義 翻译 翻譯 英文 中文".split()
)
_READING = frozenset("pinyin hanyupinyin 拼音 汉语拼音 漢語拼音 读音 讀音".split())
_BESIDE_WORDS = _PART | _GLOSS - {"english", "chinese", "sense"} | _READING
_HEADINGS = _WORD | _BESIDE_WORDS | {""}


def is_word_heading(text: str) -> bool:
    return _key(text) in _WORD


def read_table(lines: Sequence[str]) -> list[list[str]] | None:
    """Each row's word, part of speech, gloss and reading, if a heading names a column of words."""
    for at, heading in enumerate(lines[:_HEADING_WITHIN_LINES]):
        delimiter = max(",;\t|", key=heading.count)
        keys = [_key(name) for name in _rows([heading], delimiter)[0]]
        is_heading = SAVED_ROW.search(heading) or "|" in heading or _BESIDE_WORDS.intersection(keys)
        if len(keys) < 2 or _WORD.isdisjoint(keys) or not is_heading:
            continue
        rows = _rows([line for line in lines[at + 1 :] if line != heading], delimiter)
        # Above shorter rows, “word” is one of the words, unless its neighbours are headings too.
        if (rows and len(rows[0]) >= len(keys)) or _HEADINGS.issuperset(keys):
            columns = [
                next((i for i, key in enumerate(keys) if key in names), None)
                for names in (_WORD, _PART, _GLOSS, _READING)
            ]
            return [
                [row[i] if i is not None and i < len(row) else "" for i in columns] for row in rows
            ]
    return None


def _rows(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    try:
        return list(reader((f"{line}\n" for line in lines), strict=True))
    except csv.Error:
        # A line at a time, so that a stray quotation mark cannot swallow the rows below it.
        return [next(reader([line])) for line in lines]


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
