"""Reads many texts that share their beginnings, each piece once.

All of them share one key-value cache, and an attention mask lets each piece see only its own
text. So a prompt is never copied, and is read once however wide the beam.
"""

from collections.abc import Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from generation.lyrics.graph import Floats

Piece = TypeVar("Piece", bound=tuple[int, ...], contravariant=True)
"""A token, and whatever else the model is told with it."""
Past = Sequence[Any]


class Reader(Protocol[Piece]):
    def read(
        self, pieces: Sequence[Piece], positions: Sequence[int], mask: Floats, past: Past
    ) -> tuple[Floats, Past]:
        """The state after each piece, and the cache with them in it. The first past is empty."""

    def log_probabilities(self, hidden: Floats) -> Floats: ...


class Tree(Generic[Piece]):
    def __init__(self, reader: Reader[Piece]) -> None:
        self._reader = reader
        self._past: Past = ()
        # Where in the cache each text's pieces are.
        self._places: dict[tuple[Piece, ...], list[int]] = {(): []}
        self._hidden: list[Floats] = []

    def next_tokens(self, texts: Sequence[tuple[Piece, ...]]) -> Floats:
        return self._reader.log_probabilities(self.hidden(texts))

    def hidden(self, texts: Sequence[tuple[Piece, ...]]) -> Floats:
        """The model's state after each text. Whatever is new in them takes one pass."""
        new: list[tuple[Piece, ...]] = []
        for text in texts:
            known = len(text)
            while text[:known] not in self._places:
                known -= 1
            for end in range(known, len(text)):
                self._places[text[: end + 1]] = [*self._places[text[:end]], len(self._places) - 1]
                new.append(text[: end + 1])
        if new:
            self._read(new)
        return np.stack([self._hidden[self._places[text][-1]] for text in texts])

    def _read(self, new: Sequence[tuple[Piece, ...]]) -> None:
        mask = np.full((len(new), len(self._places) - 1), -np.inf, dtype=np.float32)
        for row, text in zip(mask, new, strict=True):
            row[self._places[text]] = 0
        pieces, positions = [text[-1] for text in new], [len(text) - 1 for text in new]
        hidden, self._past = self._reader.read(pieces, positions, mask, self._past)
        self._hidden += list(hidden)

    def log_likelihoods(
        self, texts: Sequence[tuple[tuple[Piece, ...], tuple[Piece, ...]]]
    ) -> list[float]:
        """Of each pair's second part, given its first."""
        places: dict[tuple[Piece, ...], int] = {}
        rows = [
            [places.setdefault(before + after[:i], len(places)) for i in range(len(after))]
            for before, after in texts
        ]
        predicted = self.next_tokens(list(places))
        return [
            float(predicted[at, [piece[0] for piece in after]].sum())
            for at, (_, after) in zip(rows, texts, strict=True)
        ]
