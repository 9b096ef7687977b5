"""Trains the graph Transformer to give a song's other keywords from its title and some seeds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from generation.lyrics.keyric.skeleton.graph import KeywordGraph, LabelledSong
from generation.lyrics.keyric.skeleton.network import GraphTransformer
from generation.lyrics.keyric.skeleton.remi import PhraseEncoder
from generation.lyrics.keyric.skeleton.subgraph import Theme
from generation.lyrics.keyric.skeleton.vectors import known
from generation.training.batches import shuffled_batches
from generation.training.keyric.pairs import PhrasePool
from generation.training.loop import DEVICE, fit

_FOLDS = 10
_BATCH = 32
_UNTITLED = 0.4
_MOST_SEEDS = 5
_NO_TARGET = -100


class Lessons:
    """The graph's own songs, set to drawn phrases, and then the scores with their own."""

    def __init__(
        self,
        graph: KeywordGraph,
        syllables: Sequence[Sequence[int]],
        scores: Sequence[LabelledSong],
        pool: PhrasePool,
        encoder: PhraseEncoder,
    ) -> None:
        """`syllables` are those of the graph's lines, and `pool` holds the scores' phrases."""
        self.songs = [*graph.songs, *scores]
        self._syllables, self._pool = syllables, pool
        self._music = encoder.embed(pool.phrases)
        self._own_music = torch.split(self._music, [len(score.keywords) for score in scores])
        # A graph that held the song itself would give its keywords away.
        self._graphs = [
            KeywordGraph(
                graph.vectors, [s for i, s in enumerate(graph.songs) if i % _FOLDS != fold]
            )
            for fold in range(_FOLDS)
        ]

    def subgraph(self, number: int, random: np.random.Generator) -> Data:
        """Its `y` is each line's keyword among the candidates."""
        song, graph = self.songs[number], self._graphs[number % _FOLDS]
        if number < len(self._syllables):
            music = self._music[self._pool.draw(self._syllables[number], random)]
        else:
            music = self._own_music[number - len(self._syllables)]
        title = song.title if random.random() > _UNTITLED else []
        count = random.integers(0 if title else 1, _MOST_SEEDS + 1)
        seeds = random.permutation(sorted({*known(song.keywords)}))[:count]
        theme = Theme(graph, title, [[seed] for seed in seeds])
        candidates = theme.candidates(graph.song_counts > 0, len(music))
        places = {row: place for place, row in enumerate(candidates.tolist())}
        subgraph = theme.subgraph(candidates, music)
        subgraph.y = torch.tensor([places.get(row, _NO_TARGET) for row in song.keywords])
        return subgraph


def train_network(
    lessons: Lessons, vector_width: int, checkpoint: Path, epochs: int = 3
) -> GraphTransformer:
    torch.manual_seed(0)
    network = GraphTransformer(vector_width).to(DEVICE)

    def loss_of(batch: list[int]) -> Tensor:
        random = np.random.default_rng(batch)
        graphs = Batch.from_data_list([lessons.subgraph(i, random) for i in batch]).to(DEVICE)
        losses = torch.nn.functional.nll_loss(network(graphs), graphs.y, reduction="sum")
        targets: Tensor = (graphs.y != _NO_TARGET).sum()
        return losses / targets.clamp(min=1)

    fit(network, shuffled_batches(len(lessons.songs), _BATCH, epochs), loss_of, 1e-3, checkpoint)
    return network.cpu()
