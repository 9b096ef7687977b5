"""Turns songs and plain sentences into what each role of the model learns from."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from generation.language import get_language
from generation.language.tagger import Tagged, tag
from generation.lyrics.corpus import CorpusLine, CorpusSong
from generation.lyrics.keyric.prompts import Pieces, Prompter, count_syllables, cue_for, theme_of
from generation.training.graded import JudgedLine

_LINES_IN_A_SONG = 8
_GUIDED_LINES = 4
_JUDGED_PASSES = 2
_PLAIN_SENTENCE = re.compile(r"[A-Z][a-z']*(?:,? (?:[a-z']+|I))+[.?!]")
# How often an example is like each kind of request.
_UNTITLED = 0.15
_WITH_ENDING = 0.45
_WITH_GLOSS = 0.75
_WITH_PART_OF_SPEECH = 0.15
_AS_SPELT = 0.25
_NO_KEYWORD = 0.02
_PHRASE = 0.3


@dataclass(frozen=True)
class Example:
    pieces: Pieces
    learned: tuple[bool, ...]  # for each piece, whether the model is taught to predict it
    grade: int | None = None


@dataclass(frozen=True)
class Keyword:
    text: str
    part_of_speech: str = ""
    gloss: str = ""

    @property
    def cue(self) -> str:
        return cue_for(self.text, self.part_of_speech, self.gloss)


def joined(*parts: tuple[Pieces, bool]) -> Example:
    pieces = tuple(piece for part, _ in parts for piece in part)
    return Example(pieces, tuple(learned for part, learned in parts for _ in part))


def plain_sentences(path: Path, count: int, rng: random.Random) -> list[CorpusSong]:
    """Sentences that a child could sing, in untitled groups. They teach the model to count."""
    allowed = get_language("en").vocabulary("B1")
    usable = [
        CorpusLine(text)
        for text in path.read_text(encoding="utf-8").splitlines()
        if _PLAIN_SENTENCE.fullmatch(text)
        and all(w in allowed or w.lower() in allowed for w in re.findall(r"[\w']+", text))
        and 4 <= count_syllables(text) <= 14
    ]
    rng.shuffle(usable)
    nameless = (line for line in usable if all(word.tag != "NP0" for word in tag(line.text)))
    chosen = list(islice(nameless, count))
    starts = range(0, len(chosen), _LINES_IN_A_SONG)
    return [CorpusSong("Sentences", "B1", tuple(chosen[i : i + _LINES_IN_A_SONG])) for i in starts]


def choose_keyword(line: CorpusLine, extracted: Mapping[str, str], rng: random.Random) -> Keyword:
    """The glossed word, else the extractor's; with neither, any word that a teacher might set."""
    words = tag(line.text)
    if line.gloss and rng.random() < _WITH_GLOSS:
        keyword, gloss = line.glossed, line.gloss * (rng.random() < _WITH_GLOSS)
    elif line.text in extracted:
        keyword, gloss = extracted[line.text], ""
    else:
        keyword, gloss = _any_keyword(words, rng), ""
    part = next((w.part_of_speech for w in words if keyword in (w.lemma, w.text.lower())), "")
    return Keyword(keyword, part * (rng.random() < _WITH_PART_OF_SPEECH), gloss)


def _any_keyword(words: Sequence[Tagged], rng: random.Random) -> str:
    places = [i for i, word in enumerate(words) if word.text.isalpha() and len(word.text) > 2]
    if not places or rng.random() < _NO_KEYWORD:
        return ""
    weights = [len(words[i].text) * (1 if words[i].is_content else 0.1) for i in places]
    at = rng.choices(places, weights)[0]
    word, after = words[at], words[min(at + 1, len(words) - 1)]
    # Only regular forms count as singing a word, so "went" is asked for as "went".
    is_regular = word.text.lower().startswith(word.lemma[:-1])
    keyword = word.lemma if is_regular and rng.random() > _AS_SPELT else word.text.lower()
    kinds = word.part_of_speech, after.part_of_speech if after.tag != "AVP" else "particle"
    is_phrase = kinds in (("noun", "noun"), ("verb", "particle"), ("verb", "preposition"))
    if is_phrase and after is not word and rng.random() < _PHRASE:
        return f"{keyword} {after.text}"
    return keyword


def generator_examples(
    songs: Sequence[CorpusSong],
    extracted: Mapping[str, str],
    prompter: Prompter,
    rng: random.Random,
) -> Iterator[Example]:
    for song in songs:
        keywords = [choose_keyword(line, extracted, rng) for line in song.lines]
        parts = [(prompter.heading(_theme(song, keywords, rng)), False)]
        for line, keyword in zip(song.lines, keywords, strict=True):
            count = count_syllables(line.text)
            if rng.random() < _WITH_ENDING:
                last = re.findall(r"[\w'-]+", line.text)[-1]
                parts.append((prompter.pieces(f" {keyword.cue},", count), False))
                parts.append((prompter.pieces(f" {last}:", count), True))
            else:
                parts.append((prompter.pieces(f" {keyword.cue}:", count), False))
            parts += [(prompter.line(line.text), True), (prompter.pieces("\n"), False)]
        yield joined(*parts)


def guider_examples(
    songs: Sequence[CorpusSong], prompter: Prompter, rng: random.Random
) -> Iterator[tuple[Example, Example]]:
    """A line under the prompt that is right for it, then under the one that is wrong."""
    for song in songs:
        for line in rng.sample(song.lines, min(_GUIDED_LINES, len(song.lines))):
            is_own = rng.random() < 0.5
            titled = song if is_own else rng.choice(songs)
            title = _theme(titled, [choose_keyword(other, {}, rng) for other in titled.lines], rng)
            text = prompter.pieces(f" {line.text}")
            yield (
                joined((prompter.topic(title, is_own), False), (text, True)),
                joined((prompter.topic(title, not is_own), False), (text, True)),
            )


def judge_examples(
    songs: Sequence[CorpusSong],
    extracted: Mapping[str, str],
    judged: Sequence[JudgedLine],
    prompter: Prompter,
    rng: random.Random,
) -> Iterator[Example]:
    """Corpus lines teach the inverse prompt, and the writer's own graded lines the verdicts."""
    for song in songs:
        keywords = [choose_keyword(line, extracted, rng) for line in song.lines]
        line, keyword = rng.choice(list(zip(song.lines, keywords, strict=True)))
        summary = prompter.summary(keyword.cue, _theme(song, keywords, rng))
        yield joined((prompter.statement(line.text), False), (summary, True))
    for graded in list(judged) * _JUDGED_PASSES:
        yield replace(joined((prompter.statement(graded.text), False)), grade=graded.grade)


def _theme(song: CorpusSong, keywords: Sequence[Keyword], rng: random.Random) -> str:
    words = list(dict.fromkeys(keyword.text for keyword in keywords if keyword.text))
    rng.shuffle(words)
    return theme_of("" if rng.random() < _UNTITLED else song.title, words)
