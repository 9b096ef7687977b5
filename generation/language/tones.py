"""Mandarin in context: which reading a character has in a line, and how sandhi then changes it."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import cache

from generation.assets import ASSETS
from generation.language import cedict

# 儿 joins the syllable before it, except where it means "child".
ERHUA = re.compile(r"(?<=[^儿女婴幼孤少健胎男])儿(?![子童歌科女时])")
CITATION_TONES = {"一": "yi1", "不": "bu4"}

_NUMERALS = "一二两三四五六七八九十百千万零"
# Where 一 names or numbers something, and counts nothing.
_ONE_AS_A_NAME = re.compile(
    rf"(?<=[第初期{_NUMERALS}])一(?![起直定样边共])|(?<=[从加减乘])一(?=[数到加减乘等开])"
    r"|一(?=[二三九十零月号楼加减]|年级|等奖)|(?<=[月周])一(?=[日到])"
)
_DOUBLED = re.compile(r"(?<!一)(.)\1(?!题)")
_TWO_PAIRS = re.compile(r"(.)\1(.)\2")  # 说说笑笑 keeps its tones


def written(words: Sequence[str]) -> list[str]:
    """The syllable that a textbook gives each character of a line of simplified words."""
    syllables = [syllable for word in words for syllable in cedict.usual(word)]
    line, rules = f"/{'/'.join(words)}/", _rules()[0]
    at = 0
    for place, character in enumerate(line):
        if character in rules:
            context = f"{line[:place]}_{line[place + 1 :]}"
            matches = (syllable for syllable, rule in rules[character] if rule.search(context))
            syllables[at] = next(matches, syllables[at])
        elif character == "儿" and line[place - 1] != "/" and ERHUA.match(line, place):
            syllables[at] = "r5"
        elif character == "儿" and syllables[at] == "r5":
            syllables[at] = "er2"
        at += character != "/"
    for at in _echoes(words):
        if syllables[at] == syllables[at - 1]:
            syllables[at] = f"{syllables[at][:-1]}5"
    return syllables


def spoken(words: Sequence[str], said: Sequence[str], settled: Container[int] = ()) -> list[str]:
    """Each character's syllable after sandhi. An 一 or 不 that is `settled` keeps its tone."""
    text = "".join(words)
    ends_word = [i == len(word) - 1 for word in words for i in range(len(word))]
    tones = [syllable[-1] for syllable in said]
    following = [i + 1 + (said[i + 1] == "r5") for i in range(len(text) - 1)]
    pairs = [(i, after) for i, after in enumerate(following) if after < len(text)]

    for i, after in pairs:
        if said[i] != CITATION_TONES.get(text[i]) or i in settled:
            continue
        falls_next = said[after][-1] == "4" or text[after] == "个"
        if text[i] == "不":
            tones[i] = "2" if falls_next else "4"
            continue
        closes_word = i > 0 and ends_word[i] and not ends_word[i - 1]
        is_last_of_word = closes_word and text[i - 1] not in "这那哪每另同上下"
        if not (is_last_of_word or _ONE_AS_A_NAME.match(text, i)):
            tones[i] = "2" if falls_next else "4"
    for at in _echoes(words):  # the lost third tone of 想想 still raises the first
        if tones[at - 1 : at + 1] == ["3", "5"]:
            tones[at - 1] = "2"
    # Third tones change inside words first, then across them from the end: 小老虎 is 3 2 3.
    inside = [(i, after) for i, after in pairs if not ends_word[after - 1]]
    for i, after in inside + [pair for pair in reversed(pairs) if pair not in inside]:
        if tones[i] == tones[after] == "3":
            tones[i] = "2"
    return [syllable[:-1] + tone for syllable, tone in zip(said, tones, strict=True)]


def _echoes(words: Sequence[str]) -> Iterator[int]:
    """The second half of each doubled verb, such as 看看."""
    text = "".join(words)
    for pair in _DOUBLED.finditer(text):
        at, verb = pair.start(), pair[1]
        starts_word = any(len("".join(words[:i])) == at for i in range(len(words)))
        is_paired = _TWO_PAIRS.match(text, at) or (at > 1 and _TWO_PAIRS.match(text, at - 2))
        if verb in _rules()[1]["verb"] and starts_word and not is_paired:
            yield at + 1


@cache
def _rules() -> tuple[dict[str, list[tuple[str, re.Pattern[str]]]], dict[str, str]]:
    """Each character's rules, and the named parts that they are built from."""
    rules: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
    parts: dict[str, str] = {}
    text = (ASSETS / "words" / "zh-readings.txt").read_text(encoding="utf-8")
    for name, syllable, source in re.findall(r"^([^#\s]+) (\S+) (\S+)$", text, re.MULTILINE):
        if syllable == "=":
            parts[name] = source
        else:
            pattern = re.sub(r"<([a-z]+)>", lambda part: parts[part[1]], source)
            rules.setdefault(name, []).append((syllable, re.compile(pattern)))
    return rules, parts
