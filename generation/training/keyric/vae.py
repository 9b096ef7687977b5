"""The hierarchical Transformer-VAE that trains the extractor (KeYric, sections 3.2.1 to 3.2.3)."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from generation.lyrics.keyric.skeleton.layers import transformer
from generation.lyrics.keyric.skeleton.lemmas import words_of
from generation.lyrics.keyric.skeleton.vectors import WordVectors
from generation.training.batches import shuffled_batches
from generation.training.keyric.extractor import (
    LONGEST_LINE,
    PADDING,
    WIDTH,
    LineEncoder,
    padded,
    tokens_of,
)
from generation.training.loop import DEVICE, fit

_ALPHA, _BETA, _GAMMA = 1.0, 4.0, 0.2  # section 5.2
_LATENT = 64
_LONGEST_SONG = 16
_BATCH = 32
# A decoder that sees every earlier word learns to do without the latents.
_WORD_DROPOUT = 0.6
# Without its own latent a line comes from the song's, so a hub must also tell of the theme.
_LINE_DROPOUT = 0.5
_RARITY = 1.0  # the power of a word's inverse-frequency weight


class Gaussian(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.moments = nn.Linear(WIDTH, 2 * _LATENT)
        self.widen = nn.Linear(_LATENT, WIDTH)

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """A sample for each state, and their summed divergence from the unit Gaussian."""
        mean, log_variance = self.moments(states).chunk(2, -1)
        sample = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        return self.widen(sample), (mean**2 + log_variance.exp() - log_variance - 1).sum() / 2


class SongVae(nn.Module):
    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        self.line_encoder, self.song_encoder = LineEncoder(vectors), transformer(WIDTH, 2)
        self.line_latent, self.song_latent = Gaussian(), Gaussian()
        self.song_decoder, self.line_decoder = transformer(WIDTH, 2), transformer(WIDTH, 2)
        self.line_place = nn.Parameter(0.3 * torch.randn(_LONGEST_SONG, WIDTH))
        self.word_place = nn.Parameter(0.3 * torch.randn(LONGEST_LINE, WIDTH))
        self.stop = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.GELU(), nn.Linear(WIDTH, 1))
        self.to_vector = nn.Linear(WIDTH, vectors.table.shape[1], bias=False)
        seen = int((vectors.counts > 0).sum()) + 1
        self.word_bias = nn.Parameter(torch.from_numpy(vectors.counts[:seen]).float().log1p())
        self.word_weights = torch.from_numpy(vectors.weights[:seen]).to(DEVICE) ** _RARITY

    def forward(self, tokens: Tensor, lengths: list[int]) -> Tensor:
        """Equation 3 for each line. `lengths` says how many of the lines each song has."""
        numbers = torch.arange(max(lengths), device=tokens.device)
        last = torch.tensor(lengths, device=tokens.device)[:, None] - 1
        is_line, places = numbers <= last, self.line_place[numbers]

        hubs = self.line_encoder(tokens)
        lines, line_divergence = self.line_latent(hubs)
        songs = pad_sequence(list(hubs.split(lengths)), batch_first=True) + places
        songs = self.song_encoder(songs, src_key_padding_mask=~is_line)
        songs, song_divergence = self.song_latent((songs * is_line[..., None]).sum(1) / (last + 1))

        plans = self.song_decoder(songs[:, None] + places)[is_line]
        stop = functional.binary_cross_entropy_with_logits(
            self.stop(plans)[:, 0], (numbers == last)[is_line].float()
        )
        reconstruction = self._reconstruction(plans + _dropped(lines, _LINE_DROPOUT), tokens)
        divergence: Tensor = line_divergence + song_divergence
        return (_ALPHA * reconstruction + _GAMMA * divergence) / len(tokens) + _BETA * stop

    def _reconstruction(self, lines: Tensor, tokens: Tensor) -> Tensor:
        """Rare words count most, which draws the hub's attention away from the grammar."""
        rows, table = tokens[..., 0], self.line_encoder.table
        earlier = _dropped(self.line_encoder.word(table[rows[:, :-1]]), _WORD_DROPOUT)
        states = functional.pad(earlier, (0, 0, 1, 0)) + lines[:, None]
        causal = nn.Transformer.generate_square_subsequent_mask(rows.shape[1], rows.device)
        states = self.line_decoder(states + self.word_place[: rows.shape[1]], causal)
        is_word = rows != PADDING
        guesses = self.to_vector(states[is_word]) / table.shape[1] ** 0.5
        logits = 3 * guesses @ table[: len(self.word_bias)].T + self.word_bias
        return functional.cross_entropy(logits, rows[is_word], self.word_weights, reduction="sum")


def train_extractor(
    songs: Sequence[Sequence[str]], vectors: WordVectors, checkpoint: Path, epochs: int = 8
) -> LineEncoder:
    tokens = [
        [tokens_of(words_of(line), vectors) for line in song[:_LONGEST_SONG]] for song in songs
    ]
    torch.manual_seed(0)
    vae = SongVae(vectors).to(DEVICE)

    def loss_of(batch: list[int]) -> Tensor:
        # The verses all have eight lines, so only excerpts give the stop loss anything to learn.
        cut = [tokens[i][: int(torch.randint(4, 2 * len(tokens[i]) + 4, ()))] for i in batch]
        lines = padded([line for song in cut for line in song]).to(DEVICE)
        loss: Tensor = vae(lines, list(map(len, cut)))
        return loss

    fit(vae, shuffled_batches(len(songs), _BATCH, epochs), loss_of, 2e-3, checkpoint)
    return vae.line_encoder.cpu()


def _dropped(vectors: Tensor, chance: float) -> Tensor:
    return vectors * (torch.rand_like(vectors[..., :1]) > chance)
