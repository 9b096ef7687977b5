"""Pretrains the phrase encoder as MidiBERT was: it restores hidden REMI tokens."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from generation.lyrics.keyric.skeleton import remi
from generation.music.tune import Phrase
from generation.training.batches import shuffled_batches
from generation.training.loop import DEVICE, fit

_HIDDEN = 0.2
_BATCH = 64


def train_phrase_encoder(
    phrases: Sequence[Phrase], checkpoint: Path, epochs: int = 8
) -> remi.PhraseEncoder:
    tokens = remi.token_numbers(phrases).to(DEVICE)
    torch.manual_seed(0)
    encoder = remi.PhraseEncoder()
    model = nn.Sequential(encoder, nn.Linear(remi.WIDTH, len(remi.TOKENS))).to(DEVICE)

    def loss_of(batch: list[int]) -> Tensor:
        shown = tokens[batch]
        is_hidden = (torch.rand(shown.shape, device=DEVICE) < _HIDDEN) & (shown != remi.PADDING)
        guesses = model(shown.masked_fill(is_hidden, remi.MASK))
        return nn.functional.cross_entropy(guesses[is_hidden], shown[is_hidden])

    fit(model, shuffled_batches(len(phrases), _BATCH, epochs), loss_of, 3e-3, checkpoint)
    return encoder.cpu()
