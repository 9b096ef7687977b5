"""Chooses each line's keyword by the attention that reaches its hub (KeYric, section 3.2.4)."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from generation.language.tagger import Tagged
from generation.lyrics.keyric.skeleton.layers import transformer
from generation.lyrics.keyric.skeleton.lemmas import words_of
from generation.lyrics.keyric.skeleton.vectors import WordVectors
from generation.lyrics.weights import with_weights

WEIGHTS = "extractor.safetensors"
WIDTH = 128
LONGEST_LINE = 31  # words; the rest of a longer one is not read
PADDING = -1
_DEPTH = 2
_HEADS = 1
_BATCH = 256
_TAGS = "NN NP VV VB VD VH VM AJ AV PR PN AT DT DP CJ CR OR TO XX PU".split()


def tokens_of(words: Sequence[Tagged], vectors: WordVectors) -> Tensor:
    """A row for each word: its place in the vectors and its part of speech."""
    classes = {name: number for number, name in enumerate(_TAGS, 1)}
    pairs = [(vectors.row(word.lemma), classes.get(word.tag[:2], 0)) for word in words]
    return torch.tensor(pairs[:LONGEST_LINE], dtype=torch.long).reshape(-1, 2)


def padded(lines: Sequence[Tensor]) -> Tensor:
    return pad_sequence(list(lines), batch_first=True, padding_value=PADDING)


class LineEncoder(nn.Module):
    """The word-to-sentence encoder, which is the only part of the VAE that choosing needs."""

    table: Tensor

    def __init__(self, vectors: WordVectors) -> None:
        super().__init__()
        table = torch.from_numpy(vectors.table)
        self.register_buffer("table", table * table.shape[1] ** 0.5, persistent=False)
        self.word = nn.Linear(table.shape[1], WIDTH)
        self.place = nn.Parameter(0.02 * torch.randn(LONGEST_LINE, WIDTH))
        self.part_of_speech = nn.Parameter(0.02 * torch.randn(len(_TAGS) + 1, WIDTH))
        self.hub = nn.Parameter(0.02 * torch.randn(WIDTH))
        self.stack = transformer(WIDTH, _DEPTH, _HEADS)

    def forward(self, tokens: Tensor) -> Tensor:
        states, is_padding = self._inputs(tokens)
        hubs: Tensor = self.stack(states, src_key_padding_mask=is_padding)[:, 0]
        return hubs

    def attention_to_hub(self, tokens: Tensor) -> Tensor:
        """Equation 4, with each layer's residual path counted as attention to oneself."""
        states, is_padding = self._inputs(tokens)
        paths = torch.eye(states.shape[1], device=states.device)
        for layer in self.stack.layers:
            normed = layer.norm1(states)
            _, attention = layer.self_attn(normed, normed, normed, is_padding)
            paths = (attention @ paths + paths) / 2
            states = layer(states, src_key_padding_mask=is_padding)
        return paths[:, 0, 1:]

    def _inputs(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        rows, classes = tokens.unbind(-1)
        words = self.word(self.table[rows]) + self.part_of_speech[classes]
        words = words + self.place[: tokens.shape[1]]
        states = torch.cat([self.hub.expand(len(tokens), 1, -1), words], 1)
        return states, nn.functional.pad(rows == PADDING, (1, 0))


class Extractor:
    def __init__(self, vectors: WordVectors, encoder: LineEncoder) -> None:
        self._vectors, self._encoder = vectors, encoder

    def keywords(self, lines: Sequence[str]) -> list[str]:
        """A dictionary form for each line, or "" for a line without words.

        A choice depends on its line alone, so one call can take the lines of many songs.
        """
        keywords = []
        for start in range(0, len(lines), _BATCH):
            tagged = [words_of(line)[:LONGEST_LINE] for line in lines[start : start + _BATCH]]
            tokens = padded([tokens_of(words, self._vectors) for words in tagged])
            attention = self._encoder.attention_to_hub(tokens).tolist()
            keywords += list(map(_most_attended, tagged, attention))
        return keywords


def load_extractor(folder: Path) -> Extractor:
    vectors = WordVectors.load(folder)
    return Extractor(vectors, with_weights(LineEncoder(vectors), folder / WEIGHTS))


def _most_attended(words: Sequence[Tagged], attention: Sequence[float]) -> str:
    """Among the content words, if the line has any."""
    ranked = [
        (word.is_content or word.tag == "NP0", share, word.lemma)
        for word, share in zip(words, attention, strict=False)
        if word.tag != "PUN"
    ]
    return max(ranked)[-1] if ranked else ""
