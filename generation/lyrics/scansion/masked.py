"""A masked model that fills in and judges one line between fixed neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from generation.lyrics.search import Tokens

_ROWS_PER_PASS = 64


@dataclass(frozen=True)
class Gap:
    model: Any
    mask: int
    before: Tokens
    after: Tokens

    @torch.inference_mode()
    def predict(self, lines: Sequence[Tokens], positions: Sequence[int]) -> NDArray[np.float32]:
        """Log-probabilities at one position of each line. The lines are of one length."""
        tokens = torch.tensor([(*self.before, *line, *self.after) for line in lines])
        hidden = torch.cat(
            [
                self.model.bert(rows).last_hidden_state
                for rows in torch.split(tokens, _ROWS_PER_PASS)
            ]
        )
        chosen = hidden[torch.arange(len(lines)), torch.tensor(positions) + len(self.before)]
        rows: NDArray[np.float32] = self.model.cls(chosen).float().log_softmax(-1).numpy()
        return rows

    def likelihood(self, lines: Sequence[Tokens], hidden: Sequence[Sequence[range]]) -> list[float]:
        """For each line, the summed log-probability of the first token of each hidden stretch."""
        cases = [(i, stretch) for i, stretches in enumerate(hidden) for stretch in stretches]
        if not cases:
            return [0.0] * len(lines)
        masked = [
            tuple(self.mask if at in stretch else token for at, token in enumerate(lines[i]))
            for i, stretch in cases
        ]
        totals = [0.0] * len(lines)
        rows = self.predict(masked, [stretch.start for _, stretch in cases])
        for (i, stretch), row in zip(cases, rows, strict=True):
            totals[i] += float(row[lines[i][stretch.start]])
        return totals
