"""The topic guider (section 4.2): GeDi, with the song's title for its class."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_expit

from generation.lyrics.graph import Floats
from generation.lyrics.keyric.prompts import Piece, Prompter, with_count
from generation.lyrics.search import Tokens
from generation.lyrics.tree import Reader, Tree


class Guider:
    def __init__(self, reader: Reader[Piece], prompter: Prompter, title: str) -> None:
        self._tree = Tree(reader)
        self._prompts = prompter.topic(title, True), prompter.topic(title, False)
        # For a line: its log-ratio so far, and each next token's under prompt and anti-prompt.
        self._read: dict[Tokens, tuple[float, Floats, Floats]] = {}

    def read(self, lines: Sequence[Tokens]) -> None:
        """Each line is one token longer than one that was read before."""
        if new := [line for line in dict.fromkeys(lines) if line not in self._read]:
            texts = [prompt + with_count(line) for prompt in self._prompts for line in new]
            rows = np.split(self._tree.next_tokens(texts), 2)
            for line, true, false in zip(new, *rows, strict=True):
                so_far = float(self._ratios(line[:-1], np.array(line[-1]))) if line else 0.0
                self._read[line] = so_far, true, false

    def gains(self, line: Tokens, tokens: NDArray[np.int64]) -> Floats:
        """How much surer each next token would make it that the line belongs to the title.

        Equation 10, in logs. As in GeDi, the ratio is taken for each token.
        """
        before = log_expit(self._read[line][0] / max(len(line), 1))
        gains: Floats = log_expit(self._ratios(line, tokens) / (len(line) + 1)) - before
        return gains

    def _ratios(self, line: Tokens, tokens: NDArray[np.int64]) -> Floats:
        so_far, true, false = self._read[line]
        return so_far + true[tokens] - false[tokens]
