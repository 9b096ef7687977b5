"""The constrained beam search that both writers share.

A model proposes tokens. A trie of the allowed words decides which of them may follow, so each
finished line has exactly the wanted syllables, holds its target, and uses no other word.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Tokens = tuple[int, ...]
Scorer = Callable[[NDArray[np.int64]], NDArray[np.float32]]
"""The log-probability that each of some tokens comes next."""
NextTokens = Callable[[Sequence["Draft"]], Sequence[Scorer]]

_MOST_RETREATS = 40


@dataclass(frozen=True)
class Unit:
    """A word, a target or a comma, as one model spells it."""

    text: str
    tokens: Tokens
    syllables: int
    can_end: bool = True


@dataclass(eq=False)
class Trie:
    children: dict[int, "Trie"] = field(default_factory=dict)
    units: list[Unit] = field(default_factory=list)
    fewest_syllables: int = 1_000  # of any unit at or below this node

    def add(self, unit: Unit) -> None:
        node = self
        for token in unit.tokens:
            node.fewest_syllables = min(node.fewest_syllables, unit.syllables)
            node = node.children.setdefault(token, Trie())
        node.fewest_syllables = min(node.fewest_syllables, unit.syllables)
        node.units.append(unit)

    @cached_property
    def tokens(self) -> NDArray[np.int64]:
        return np.fromiter(self.children, dtype=np.int64)


@dataclass(frozen=True)
class Lexicon:
    """Models spell the first word of a line differently from the rest."""

    first: Trie
    later: Trie


@dataclass(frozen=True, eq=False)
class Goal:
    syllables: int
    words: Lexicon
    target: Lexicon | None  # None for a line that need hold none of the teacher's words
    # Taken off a line's log-probability for adding a unit to those before it. Infinity forbids.
    cost: Callable[[tuple[Unit, ...], Unit], float]
    target_starts: Sequence[int] = ()  # the syllables at which the target may start, in order
    ending: Lexicon | None = None  # the one word on which the line must end, for a rhyme
    rhymes: bool = False
    branching: int = 6  # how many of a draft's likeliest next tokens have their cost weighed
    cue: Tokens = ()  # what the model reads before the line, which sets one goal apart from another
    cue_log_probability: float = 0.0

    @cached_property
    def before_ending(self) -> int:
        return self.syllables - (self.ending.later.fewest_syllables if self.ending else 0)

    @cached_property
    def last_target_start(self) -> int:
        room = self.before_ending - (self.target.later.fewest_syllables if self.target else 0)
        return max((start for start in self.target_starts if start <= room), default=-1)


@dataclass(frozen=True)
class Draft:
    goal: Goal
    tokens: Tokens = ()
    units: tuple[Unit, ...] = ()
    partial: Trie | None = None  # where it stands inside an unfinished word
    in_target: bool = False  # whether that word is the target
    syllables: int = 0
    has_target: bool = False
    log_probability: float = 0.0
    cost: float = 0.0

    @property
    def score(self) -> float:
        return self.log_probability - self.cost

    @property
    def kind(self) -> tuple[bool, bool]:
        """Whether it pays for a rhyme, and whether it has paid for its target."""
        return self.goal.rhymes, self.has_target or self.in_target

    @property
    def cued(self) -> Tokens:
        return self.goal.cue + self.tokens


def search(
    next_tokens: NextTokens, goals: Sequence[Goal], width: int, margin: float = np.inf
) -> list[Draft]:
    """Lines that meet one of the goals, best first. Their full stop is left for the writer.

    A draft that is `margin` nats behind the best of its kind is not worth the model's time.
    """
    beam = [
        Draft(goal, has_target=goal.target is None, log_probability=goal.cue_log_probability)
        for goal in goals
    ]
    finished: list[Draft] = []
    passed_over: list[list[Draft]] = []
    retreats = 0
    while beam:
        distinct = {draft.cued: draft for draft in beam}
        scorers = dict(zip(distinct, next_tokens(list(distinct.values())), strict=True))
        unfinished: list[Draft] = []
        for draft in beam:
            for longer in _grow(draft, scorers[draft.cued]):
                is_whole = longer.syllables == longer.goal.syllables
                (finished if is_whole else unfinished).append(longer)
        # At a dead end, go back to the latest drafts that the beam had no room for.
        while not unfinished and not finished and passed_over and retreats < _MOST_RETREATS:
            unfinished = passed_over.pop()
            retreats += bool(unfinished)
        beam = _prune(_in_reach(unfinished, finished, margin), width)
        kept = set(map(id, beam))
        passed_over.append([draft for draft in unfinished if id(draft) not in kept])
    return _best(finished, len(finished))


def finalists(drafts: Sequence[Draft], count: int) -> list[Draft]:
    """Half are lines written towards a rhyme and half are not, unless one kind runs short."""
    rhyming = [draft for draft in drafts if draft.goal.rhymes]
    rhyming = rhyming[: max(count // 2, count - len(drafts) + len(rhyming))]
    taken = {draft.tokens for draft in rhyming}
    free = [draft for draft in drafts if not draft.goal.rhymes and draft.tokens not in taken]
    return free[: count - len(rhyming)] + rhyming


def _in_reach(drafts: list[Draft], finished: list[Draft], margin: float) -> list[Draft]:
    best: dict[tuple[bool, bool], float] = defaultdict(lambda: -np.inf)
    for draft in (*drafts, *finished):
        best[draft.kind] = max(best[draft.kind], draft.score)
    return [draft for draft in drafts if draft.score >= best[draft.kind] - margin]


def _prune(drafts: list[Draft], width: int) -> list[Draft]:
    """Drafts that pay for a rhyme or a target would lose to those that do not, or not yet."""
    kinds: dict[bool, list[Draft]] = defaultdict(list)
    for draft in drafts:
        kinds[draft.kind[0]].append(draft)
    beam = []
    for kind in kinds.values():
        room = width // len(kinds)
        paid = [draft for draft in kind if draft.kind[1]]
        owing = [draft for draft in kind if not draft.kind[1]]
        owing = _best(owing, max(room // 3, room - len(paid)))
        beam += owing + _best(paid, room - len(owing))
    return beam


def _best(drafts: list[Draft], count: int) -> list[Draft]:
    """One draft for each line so far, however its tokens are cut into words."""
    distinct: dict[tuple[Tokens, int, int], Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.score):
        distinct.setdefault((draft.cued, id(draft.partial), draft.has_target), draft)
    return list(distinct.values())[:count]


def _grow(draft: Draft, scorer: Scorer) -> Iterator[Draft]:
    for node, room, is_target in _openings(draft):
        scores = scorer(node.tokens)
        options = (
            longer
            for at in np.argsort(-scores)
            for longer in _take(
                draft, int(node.tokens[at]), float(scores[at]), node, room, is_target
            )
        )
        yield from islice(options, draft.goal.branching * (1 if draft.tokens else 2))


def _openings(draft: Draft) -> Iterator[tuple[Trie, int, bool]]:
    """The tries that a draft may enter or go on in, each with the syllables that it may take."""
    goal, sung = draft.goal, draft.syllables
    room = (goal.before_ending if draft.has_target else goal.last_target_start) - sung
    at_ending = draft.has_target and room == 0
    if at_ending:
        room = goal.syllables - sung
    if draft.partial is not None:
        yield draft.partial, goal.before_ending - sung if draft.in_target else room, draft.in_target
        return

    def trie(lexicon: Lexicon) -> Trie:
        return lexicon.later if draft.tokens else lexicon.first

    if room > 0:
        yield trie(goal.ending if at_ending and goal.ending else goal.words), room, False
    if goal.target and not draft.has_target and sung in goal.target_starts:
        yield trie(goal.target), goal.before_ending - sung, True


def _take(
    draft: Draft, token: int, log_probability: float, node: Trie, room: int, is_target: bool
) -> Iterator[Draft]:
    goal, child = draft.goal, node.children[token]
    if child.fewest_syllables > room:
        return
    tokens, total = (*draft.tokens, token), draft.log_probability + log_probability
    for unit in child.units:
        syllables = draft.syllables + unit.syllables
        if unit.syllables > room or (syllables == goal.syllables and not unit.can_end):
            continue
        if (cost := draft.cost + goal.cost(draft.units, unit)) < np.inf:
            units, has_target = (*draft.units, unit), draft.has_target or is_target
            yield Draft(goal, tokens, units, None, False, syllables, has_target, total, cost)
    if any(below.fewest_syllables <= room for below in child.children.values()):
        sung = draft.syllables, draft.has_target
        yield Draft(goal, tokens, draft.units, child, is_target, *sung, total, draft.cost)
