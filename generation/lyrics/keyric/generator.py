"""The lyrics generator (section 4.1) under the shared search: the drafts of one line."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from generation.language import get_language
from generation.lyrics.corpus import corpus_of, read_corpus
from generation.lyrics.costs import clashes_at, clean_starts, word_costs
from generation.lyrics.graph import Floats
from generation.lyrics.keyric.guider import Guider
from generation.lyrics.keyric.model import Model
from generation.lyrics.keyric.prompts import Pieces, Prompter, cue_for, theme_of, with_count
from generation.lyrics.rhymes import Rhymes
from generation.lyrics.search import Draft, Goal, Lexicon, Scorer, Tokens, Trie, Unit, search
from generation.lyrics.tree import Tree
from generation.lyrics.writer import MOST_EFFORT, LineRequest

CORPUS = corpus_of("en")
_ENGLISH = get_language("en")
_BEAM_WIDTH = 24
_DRAFTS_FOR_A_RHYME = 4
_LINES_REMEMBERED = 4
_EXAMPLE_SONGS = 3
_GUIDANCE = 3.0
_MARGIN = 4.0  # nats
_CLASH = 6.0  # nats; only the last search allows any


class LineSearch:
    def __init__(self, model: Model, request: LineRequest) -> None:
        brief, self._prompter = request.brief, model.prompter
        self._request, self._size = request, len(request.phrase.slots)
        self.title = theme_of(brief.title, brief.targets) or brief.heading
        self.cue = _cue(request.keyword, request)
        self._tree = Tree(model.generator)
        self._guider = model.guider and Guider(model.guider, self._prompter, self.title)
        self._song = () if model.is_trained else _examples(self._prompter)
        self._song += self._prompter.heading(self.title)
        for line in request.earlier[-_LINES_REMEMBERED:]:
            self._song += self._prompter.written_line(cue_for(line.keyword), line.text)
        self._rhymes = Rhymes(request)
        self.width = _BEAM_WIDTH * min(request.effort, 2)

    def drafts(self) -> list[Draft]:
        free = self._free_goal()
        goals = self._rhyming_goals(free)
        if not (goals and self._request.must_rhyme):
            goals.insert(0, free)
        return search(self._next_tokens, goals, self.width, _MARGIN * self._request.effort)

    def with_marks(self, drafts: Sequence[Draft]) -> list[tuple[str, float]]:
        """Each as a sentence, with the log-probability that it ends there."""
        marks = {self._prompter.encode(mark)[0]: mark for mark in ".!?"}
        rows = self._tree.next_tokens([self._pieces(d.goal.cue, d.tokens) for d in drafts])
        ended = []
        for draft, row in zip(drafts, rows[:, list(marks)], strict=True):
            mark = list(marks.values())[int(row.argmax())]
            text = self._prompter.decode(draft.tokens).strip() + mark
            ended.append((text, float(np.logaddexp.reduce(row))))
        return ended

    def _free_goal(self) -> Goal:
        request, brief = self._request, self._request.brief
        forms = brief.forms(request.target) if request.target else ()
        clean = clean_starts(forms, request.phrase, request.brief)
        is_strict = request.effort < MOST_EFFORT and (clean or not forms)
        cost = word_costs(request, math.inf if is_strict else _CLASH)
        return Goal(
            syllables=self._size,
            words=_vocabulary(self._prompter, brief.level, brief.known_words),
            target=_lexicon(self._prompter, forms, may_all_end=True) if forms else None,
            cost=lambda before, unit: cost(before, unit) if _agrees(before, unit) else math.inf,
            target_starts=clean if is_strict else range(self._size),
            cue=self._prompter.encode(f" {self.cue}:"),
        )

    def _rhyming_goals(self, free: Goal) -> list[Goal]:
        """The model names a line's last word first, and can then write towards it."""
        request = self._request
        forms = request.brief.forms(request.target) if request.target else ()
        opening = self._prompter.encode(f" {self.cue},")
        goals, worths = [], []
        for word, worth in self._rhymes.endings(forms).items():
            goal = replace(
                free,
                target=None if word in forms else free.target,
                ending=_lexicon(self._prompter, [word], may_all_end=True),
                rhymes=True,
                cue=opening + self._prompter.encode(f" {word.split()[-1]}:"),
            )
            has_room = goal.last_target_start >= 0 if goal.target else goal.before_ending >= 0
            if has_room and not clashes_at(word, goal.before_ending, request.phrase, request.brief):
                goals.append(goal)
                worths.append(worth)
        if not goals:
            return []
        count = self.width // _DRAFTS_FOR_A_RHYME
        before = self._song + with_count(opening, self._size)
        named = [with_count(goal.cue[len(opening) : -1], self._size) for goal in goals]
        # A word's first token is cheap to score, and says nearly all.
        row = self._tree.next_tokens([before])[0]
        likely = np.argsort(-row[[word[0][0] for word in named]] - np.log(worths), kind="stable")
        likely = likely[: 2 * count]
        scores = self._tree.log_likelihoods([(before, named[i]) for i in likely])
        best = sorted(zip(scores, likely, strict=True), reverse=True)
        chosen = best[:count]
        goals = [replace(goals[i], cue_log_probability=score) for score, i in chosen]
        if request.must_rhyme and not request.target:
            # A keyword that is no target gives way: the line is written around its last word.
            ends = [self._prompter.decode(goal.cue[len(opening) : -1]) for goal in goals]
            cues = (self._prompter.encode(f"{end},{end}:") for end in ends)
            goals = [replace(goal, cue=cue) for goal, cue in zip(goals, cues, strict=True)]
        return goals

    def _next_tokens(self, drafts: Sequence[Draft]) -> list[Scorer]:
        rows = self._tree.next_tokens([self._pieces(d.goal.cue, d.tokens) for d in drafts])
        if self._guider:
            self._guider.read([draft.tokens for draft in drafts])
        return [partial(self._guided, d.tokens, row) for d, row in zip(drafts, rows, strict=True)]

    def _guided(self, line: Tokens, row: Floats, tokens: NDArray[np.int64]) -> Floats:
        return row[tokens] + (_GUIDANCE * self._guider.gains(line, tokens) if self._guider else 0)

    def _pieces(self, cue: Tokens, line: Tokens) -> Pieces:
        counted = self._prompter.counted_down(line, self._size)
        return self._song + with_count(cue, self._size) + counted


def _agrees(before: Sequence[Unit], unit: Unit) -> bool:
    """Short of a syllable or a stress, the model would settle for "an ladybird"."""
    article = before[-1].text.lower() if before else ""
    if article not in ("a", "an"):
        return True
    return bool(unit.syllables) and _starts_with_vowel(unit.text) == (article == "an")


@lru_cache(10_000)
def _starts_with_vowel(text: str) -> bool:
    return _ENGLISH.read(text)[0][0].sounds[0][0] in "AEIOU"


def _cue(keyword: str, request: LineRequest) -> str:
    sense = request.brief.sense(keyword)
    # The model reads English alone, so a gloss in the students' own script would only confuse it.
    return cue_for(keyword, sense.part_of_speech, sense.gloss if sense.gloss.isascii() else "")


@lru_cache(8)
def _vocabulary(prompter: Prompter, level: str, known: tuple[str, ...]) -> Lexicon:
    lexicon = _lexicon(prompter, _ENGLISH.vocabulary(level, known))
    lexicon.later.add(Unit(",", prompter.encode(","), syllables=0))
    return lexicon


def _lexicon(prompter: Prompter, words: Iterable[str], may_all_end: bool = False) -> Lexicon:
    lexicon = Lexicon(Trie(), Trie())
    for word in words:
        syllables, can_end = _ENGLISH.length(word), may_all_end or _ENGLISH.can_end_line(word)
        for trie, spelling in (lexicon.first, word[0].upper() + word[1:]), (lexicon.later, word):
            trie.add(Unit(word, prompter.encode(f" {spelling}"), syllables, can_end))
    return lexicon


@cache
def _examples(prompter: Prompter) -> Pieces:
    """A few songs of the corpus, in the generator's layout."""
    songs = read_corpus(CORPUS)
    pieces: Pieces = ()
    for song in songs[:: len(songs) // _EXAMPLE_SONGS + 1]:
        pieces += prompter.heading(song.title)
        for number, line in enumerate(song.lines):
            words = line.text[:-1].replace(",", "").split()
            cue = max(words, key=len).lower() + (f", {words[-1]}" if number % 2 else "")
            pieces += prompter.written_line(cue, line.text)
    return pieces
