"""BERT's two roles in the form in which they write: compiled, each with its adapter added in."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.special import expit

from generation.lyrics.graph import Floats, Graph
from generation.lyrics.low_rank import adapted, bias_of, weight_of
from generation.lyrics.scansion.bert import Alphabet, JudgeAdapter, Piece, WriterAdapter, head_of
from generation.lyrics.tree import Past

_LINES_AT_ONCE = 10


class Proposer:
    @torch.no_grad()
    def __init__(self, model: Any, alphabet: Alphabet, adapter: WriterAdapter) -> None:
        self._body, self._cues = _Body(model, alphabet, adapter), adapter.cues.weight.numpy()
        (transform, weight, bias), graph = head_of(model, alphabet), Graph()
        rows = graph.op("Gelu", *_through(graph, graph.input(), transform.dense))
        logits = graph.product(_normed(graph, rows, transform.LayerNorm), weight)
        logits = graph.op("Add", logits, bias + adapter.bias)
        self._head = graph.finish([graph.op("LogSoftmax", logits)])

    def read(
        self, pieces: Sequence[Piece], positions: Sequence[int], mask: Floats, past: Past
    ) -> tuple[Floats, Past]:
        table = np.array(pieces)
        inputs = self._body.embedded(table[:, 0], positions) + self._cues[table[:, 1:]].sum(1)
        hidden, *present = self._body.layers(inputs, mask, *past)
        return hidden[0], present

    def log_probabilities(self, hidden: Floats) -> Floats:
        rows: Floats = self._head(hidden)[0][0]
        return rows


class Judge:
    """Reads each line whole, from both sides."""

    def __init__(self, model: Any, alphabet: Alphabet, adapter: JudgeAdapter) -> None:
        self._body, self._alphabet = _Body(model, alphabet, adapter), alphabet
        self._to_odds = adapter.to_odds.numpy()

    def verdicts(self, lines: Sequence[str]) -> list[tuple[float, float]]:
        """The chance that a teacher would use each line, and that it also shows a meaning."""
        # Attention grows with the square of all that is read in one pass.
        parts = (lines[at : at + _LINES_AT_ONCE] for at in range(0, len(lines), _LINES_AT_ONCE))
        return [verdict for part in parts for verdict in self._read(part)]

    def _read(self, lines: Sequence[str]) -> list[tuple[float, float]]:
        owners, positions, tokens = np.array(
            [
                (owner, position, piece[0])
                for owner, line in enumerate(lines)
                for position, piece in enumerate(self._alphabet.framed(line))
            ]
        ).T
        mask = np.where(owners == owners[:, None], np.float32(0), np.float32(-np.inf))
        odds = self._body.layers(self._body.embedded(tokens, positions), mask)[0][0] @ self._to_odds
        return [tuple(expit(odds[owners == at].mean(0)).tolist()) for at in range(len(lines))]


class _Body:
    @torch.no_grad()
    def __init__(self, model: Any, alphabet: Alphabet, adapter: WriterAdapter | JudgeAdapter):
        body, graph = adapted(model, adapter.low_ranks), Graph()
        tables = body.embeddings
        self._words = tables.word_embeddings.weight[alphabet.ids].float().numpy()
        places = tables.position_embeddings.weight.float() + tables.token_type_embeddings.weight[0]
        self._places = places.numpy()
        heads, width = model.config.num_attention_heads, model.config.hidden_size
        rows, mask, present = _normed(graph, graph.input(), tables.LayerNorm), graph.input(), []

        def joined(rows: str, inner: str, output: Any) -> str:
            total = graph.op("Add", rows, *_through(graph, inner, output.dense))
            return _normed(graph, total, output.LayerNorm)

        for layer in body.encoder.layer:
            own = layer.attention.self
            queries, keys, values = _through(graph, rows, own.query, own.key, own.value)
            inner, *kept = graph.attention(
                queries, keys, values, mask, heads, heads, width // heads
            )
            present += kept
            rows = joined(rows, inner, layer.attention.output)
            inner = graph.op("Gelu", *_through(graph, rows, layer.intermediate.dense))
            rows = joined(rows, inner, layer.output)
        self.layers = graph.finish([rows, *present])

    def embedded(self, tokens: Any, positions: Any) -> Floats:
        rows: Floats = self._words[tokens] + self._places[positions]
        return rows[None]


def _through(graph: Graph, rows: str, *layers: Any) -> list[str]:
    products = graph.products(rows, list(map(weight_of, layers)))
    return [graph.op("Add", *pair) for pair in zip(products, map(bias_of, layers), strict=True)]


def _normed(graph: Graph, rows: str, norm: Any) -> str:
    return graph.op("LayerNormalization", rows, norm.weight, norm.bias, epsilon=norm.eps)
