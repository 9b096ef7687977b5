"""Trains the adapters of the generator, the topic guider and the judge."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid
from torch.nn.utils.rnn import pad_sequence

from generation.lyrics.keyric.roles import Adapter, Role
from generation.training.batches import sorted_batches
from generation.training.graded import wanted_verdicts
from generation.training.keyric.examples import Example
from generation.training.loop import DEVICE, fit

_SONGS_IN_A_BATCH = 6
_LINES_IN_A_BATCH = 40
_GUIDER_RATE = 4e-3
_TELLING_APART = 2.0
_INVERSE = 0.1


def teach_generator(
    model: Any, adapter: Adapter, examples: Sequence[Example], rate: float, checkpoint: Path
) -> None:
    role = Role(model, adapter)

    def loss_of(batch: Sequence[Example]) -> torch.Tensor:
        _, likelihoods, learned = _read(role, batch)
        return -likelihoods.sum() / learned.sum()

    fit(adapter, sorted_batches(examples, _size, _SONGS_IN_A_BATCH), loss_of, rate, checkpoint)


def teach_guider(
    model: Any, adapter: Adapter, pairs: Sequence[tuple[Example, Example]], checkpoint: Path
) -> None:
    """GeDi's two losses: to write a line under its right prompt, and to tell right from wrong."""
    role = Role(model, adapter)

    def loss_of(batch: Sequence[tuple[Example, Example]]) -> torch.Tensor:
        _, likelihoods, learned = _read(role, [example for pair in batch for example in pair])
        right, wrong, lengths = likelihoods[::2], likelihoods[1::2], learned[::2]
        telling_apart = -logsigmoid((right - wrong) / lengths).mean()
        return -right.sum() / lengths.sum() + _TELLING_APART * telling_apart

    batches = sorted_batches(pairs, lambda pair: _size(pair[0]), _LINES_IN_A_BATCH // 2)
    fit(adapter, batches, loss_of, _GUIDER_RATE, checkpoint)


def teach_judge(
    model: Any, adapter: Adapter, examples: Sequence[Example], rate: float, checkpoint: Path
) -> None:
    role = Role(model, adapter)

    def loss_of(batch: Sequence[Example]) -> torch.Tensor:
        hidden, likelihoods, _ = _read(role, batch)
        graded = [(i, _size(e) - 1, e.grade) for i, e in enumerate(batch) if e.grade is not None]
        rows, ends, grades = torch.tensor(graded, dtype=torch.long, device=DEVICE).view(-1, 3).T
        wanted = wanted_verdicts(grades.tolist())
        verdicts = hidden[rows, ends].float() @ adapter.to_odds
        wrong = binary_cross_entropy_with_logits(verdicts, wanted, reduction="sum")
        return (wrong - _INVERSE * likelihoods.sum()) / len(batch)

    fit(adapter, sorted_batches(examples, _size, _LINES_IN_A_BATCH), loss_of, rate, checkpoint)


def _size(example: Example) -> int:
    return len(example.pieces)


def _read(role: Role, batch: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Hidden states, and each example's log-likelihood and count of learned pieces."""
    pieces = pad_sequence([torch.tensor(e.pieces) for e in batch], batch_first=True).to(DEVICE)
    learned = pad_sequence([torch.tensor(e.learned) for e in batch], batch_first=True).to(DEVICE)
    hidden = role(pieces, use_cache=False)
    rows, places = learned.nonzero(as_tuple=True)
    predicted = role.log_probabilities(hidden[rows, places - 1])
    each = predicted.gather(1, pieces[rows, places, :1])[:, 0]
    return hidden, each.new_zeros(len(batch)).index_add(0, rows, each), learned.sum(1)
