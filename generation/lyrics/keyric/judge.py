"""Reads the beam's finished lines back: the inverse prompt (section 4.3), and a teacher's eye."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import expit

from generation.lyrics.graph import Floats
from generation.lyrics.keyric.prompts import Piece, Prompter
from generation.lyrics.tree import Reader, Tree


@dataclass(frozen=True)
class Verdict:
    inverse: float  # the log-probability of the keyword, its sense and the title, given the line
    sound: float  # the chance that a teacher would use the line unchanged
    telling: float  # the chance that it is also a line from which to guess a word's meaning


@dataclass(frozen=True)
class Judge:
    reader: Reader[Piece]
    prompter: Prompter
    to_odds: Floats  # from the state after a line to the log-odds of its two verdicts

    def verdicts(self, lines: Sequence[str], cue: str, title: str) -> list[Verdict]:
        tree, summary = Tree(self.reader), self.prompter.summary(cue, title)
        statements = [self.prompter.statement(line) for line in lines]
        inverses = tree.log_likelihoods([(statement, summary) for statement in statements])
        chances = expit(tree.hidden(statements) @ self.to_odds).tolist()
        return [Verdict(inverse, *two) for inverse, two in zip(inverses, chances, strict=True)]
