"""The constrained beam search that both writers share.

A model proposes tokens. A trie of the allowed words decides which of them may follow, so each
finished line has exactly the wanted syllables, holds its target, and uses no other word.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import NDArray

Tokens = tuple[int, ...]
NextTokens = Callable[[Sequence[Tokens]], NDArray[np.float32]]
"""For each line so far, the log-probability of every token that could come next."""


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


@dataclass(frozen=True)
class Lexicon:
    """Models spell the first word of a line differently from the rest."""

    first: Trie
    later: Trie


@dataclass(frozen=True)
class Goal:
    syllables: int
    words: Lexicon
    target: Lexicon | None  # None for a phrase too short for any of the teacher's words
    # Taken off a line's log-probability for adding a unit to those before it. Infinity forbids.
    cost: Callable[[tuple[Unit, ...], Unit], float]
    target_at: int | None = None  # the syllable at which the target must start


@dataclass(frozen=True)
class Draft:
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


def search(next_tokens: NextTokens, goal: Goal, width: int, branching: int = 6) -> list[Draft]:
    """Lines that meet the goal, best first. Their ending is left for the writer to score."""
    beam, finished = [Draft(has_target=goal.target is None)], []
    while beam:
        prefixes = list(dict.fromkeys(draft.tokens for draft in beam))
        rows = dict(zip(prefixes, next_tokens(prefixes), strict=True))
        # Drafts that have paid for their target would lose to those that put it off.
        with_target: list[Draft] = []
        without: list[Draft] = []
        for draft in beam:
            for longer in _grow(
                draft, rows[draft.tokens], goal, branching * (1 + (not draft.tokens))
            ):
                if longer.syllables == goal.syllables:
                    finished.append(longer)
                else:
                    (with_target if longer.has_target or longer.in_target else without).append(
                        longer
                    )
        without = _best(without, max(width // 3, width - len(with_target)))
        beam = without + _best(with_target, width - len(without))
    return _best(finished, len(finished))


def _best(drafts: list[Draft], count: int) -> list[Draft]:
    """One draft for each line so far, however its tokens are cut into words."""
    distinct: dict[tuple[Tokens, int, int], Draft] = {}
    for draft in sorted(drafts, key=lambda draft: -draft.score):
        distinct.setdefault((draft.tokens, id(draft.partial), draft.has_target), draft)
    return list(distinct.values())[:count]


def _grow(draft: Draft, row: NDArray[np.float32], goal: Goal, branching: int) -> Iterator[Draft]:
    for node, room, is_target in _openings(draft, goal):
        tokens = np.fromiter(node.children, dtype=np.int64)
        options = (
            longer
            for token in tokens[np.argsort(-row[tokens])].tolist()
            for longer in _take(draft, token, float(row[token]), node, room, is_target, goal)
        )
        yield from islice(options, branching)


def _openings(draft: Draft, goal: Goal) -> Iterator[tuple[Trie, int, bool]]:
    """The tries that a draft may enter or go on in, each with the syllables that it may take."""
    left = goal.syllables - draft.syllables
    if draft.has_target or goal.target is None:
        word_room = left
    elif goal.target_at is None:
        word_room = left - goal.target.later.fewest_syllables
    else:
        word_room = goal.target_at - draft.syllables
    if draft.partial is not None:
        yield draft.partial, left if draft.in_target else word_room, draft.in_target
        return
    if word_room > 0:
        yield goal.words.later if draft.tokens else goal.words.first, word_room, False
    if goal.target and not draft.has_target and goal.target_at in (None, draft.syllables):
        yield goal.target.later if draft.tokens else goal.target.first, left, True


def _take(
    draft: Draft,
    token: int,
    log_probability: float,
    node: Trie,
    room: int,
    is_target: bool,
    goal: Goal,
) -> Iterator[Draft]:
    child = node.children[token]
    if child.fewest_syllables > room:
        return
    tokens, total = (*draft.tokens, token), draft.log_probability + log_probability
    for unit in child.units:
        syllables = draft.syllables + unit.syllables
        if unit.syllables > room or (syllables == goal.syllables and not unit.can_end):
            continue
        if (cost := goal.cost(draft.units, unit)) < np.inf:
            units, has_target = (*draft.units, unit), draft.has_target or is_target
            yield Draft(tokens, units, None, False, syllables, has_target, total, draft.cost + cost)
    if any(below.fewest_syllables <= room for below in child.children.values()):
        yield Draft(
            tokens,
            draft.units,
            child,
            is_target,
            draft.syllables,
            draft.has_target,
            total,
            draft.cost,
        )
