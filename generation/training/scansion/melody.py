"""Rebuilds `assets/m-scansion/`: the HMM and the GPT-2 that scan a melody."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import numpy as np
import torch

from generation.errors import WordsongError
from generation.lyrics.scansion.melody import gpt2, hmm
from generation.lyrics.scansion.melody.relative import RELATIVE_PITCHES, relative
from generation.lyrics.scansion.melody.shipped import SHIPPED
from generation.lyrics.scansion.symbols import SYMBOLS
from generation.lyrics.weights import save_weights
from generation.training.loop import DEVICE, fit, training_in
from generation.training.scansion.cantonese import (
    SungLine,
    cantonese_songs,
    read_cantopop,
    usable_lines,
)

_EPOCHS = 6
_LINES_A_BATCH = 32
_LEARNING_RATE = 3e-3


def train(sources: Sequence[Path]) -> Path:
    """The source holds the folder songs-cantopop."""
    lines = usable_lines(cantonese_songs(read_cantopop(sources[0])))
    if not lines:
        raise WordsongError(f"No song in {sources[0]} has tones that follow its melody.")
    with training_in(SHIPPED) as folder:
        train_scanners(lines, folder)
    return SHIPPED


def train_scanners(lines: Sequence[SungLine], folder: Path) -> None:
    distinct = list(dict.fromkeys(lines))  # or choruses would count several times
    for heights in SYMBOLS:
        _count(distinct, heights, hmm.counts_file(folder, heights))
    save_weights(_train_gpt2(distinct, folder / "gpt2.pt"), folder / gpt2.WEIGHTS)


def _count(lines: Sequence[SungLine], heights: int, path: Path) -> None:
    """With every state labelled, the paper's Baum-Welch comes down to counting."""
    starts = np.zeros(heights, dtype=int)
    moves = np.zeros((heights, heights), dtype=int)
    emissions = np.zeros((heights, RELATIVE_PITCHES), dtype=int)
    for line in lines:
        states = np.searchsorted(SYMBOLS[heights], line.scansion(heights))
        starts[states[0]] += 1
        np.add.at(moves, (states[:-1], states[1:]), 1)
        np.add.at(emissions, (states, np.array(relative(line.pitches))), 1)
    np.savez_compressed(path, starts=starts, moves=moves, emissions=emissions)


def _train_gpt2(lines: Sequence[SungLine], checkpoint: Path) -> torch.nn.Module:
    torch.manual_seed(0)
    network: torch.nn.Module = gpt2.new_network().to(DEVICE)

    def loss_of(batch: list[SungLine]) -> torch.Tensor:
        pairs = [(line, heights) for line in batch for heights in SYMBOLS]
        melodies = torch.tensor([relative(line.pitches) for line, _ in pairs], device=DEVICE)
        tokens = torch.tensor(
            [[gpt2.TOKENS[h, symbol] for symbol in (None, *line.scansion(h))] for line, h in pairs],
            device=DEVICE,
        )
        logits = gpt2.next_symbols(network, melodies, tokens[:, :-1])
        return torch.nn.functional.cross_entropy(logits.flatten(0, 1), tokens[:, 1:].flatten())

    fit(network, _batches(lines), loss_of, _LEARNING_RATE, checkpoint)
    return network


def _batches(lines: Sequence[SungLine]) -> list[list[SungLine]]:
    """A batch's lines are of one length, so none is padded."""
    random, batches = np.random.default_rng(0), []
    for _ in range(_EPOCHS):
        shuffled = [lines[index] for index in random.permutation(len(lines))]
        for _, group in groupby(sorted(shuffled, key=_length), _length):
            alike = list(group)
            starts = range(0, len(alike), _LINES_A_BATCH)
            batches += [alike[start : start + _LINES_A_BATCH] for start in starts]
    return [batches[index] for index in random.permutation(len(batches))]


def _length(line: SungLine) -> int:
    return len(line.pitches)
