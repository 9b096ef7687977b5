"""Grows a teacher's words into a keyword for each phrase (KeYric, section 3.3)."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from torch_geometric.data import Batch

from generation.assets import ASSETS
from generation.lyrics.keyric.skeleton.graph import KeywordGraph
from generation.lyrics.keyric.skeleton.network import GraphTransformer
from generation.lyrics.keyric.skeleton.remi import PhraseEncoder
from generation.lyrics.keyric.skeleton.storyline import best_order
from generation.lyrics.keyric.skeleton.subgraph import Theme
from generation.lyrics.keyric.skeleton.vectors import UNKNOWN
from generation.lyrics.weights import with_weights
from generation.music.tune import Phrase

SHIPPED = ASSETS / "skeleton"
PHRASE_WEIGHTS, GRAPH_WEIGHTS = "phrases.safetensors", "expander.safetensors"

_ROOM_FOR_OTHER_WORDS = 3  # syllables
_LEAST_BELONGING = 0.7
_BELONGING_NATS = 3.0
_TEMPERATURE = 0.5
_STORYLINE_WEIGHT = 0.2  # so that a misfit of two nats outweighs nearly any storyline
_NO_WORD_NATS = 100.0
_BLAND = frozenset(
    "thing stuff get go come make take put give let keep use try want need like know think say "
    "tell look see find lot bit kind sort way part one time day people person good nice bad great "
    "well very really just also too so then now here there always never often again".split()
)


def expand(
    title: str,
    seeds: Sequence[str],
    phrases: Sequence[Phrase],
    misfit: NDArray[np.float64],
    allowed: Mapping[str, int],
    seed: int,
) -> list[str]:
    """One keyword for each phrase, or "" where no word both belongs and fits.

    Each of `seeds` gets a line, at a cost of `misfit[seed, line]` nats, where `inf` forbids.
    The other keywords come from `allowed`, which gives each word's syllables.
    """
    return load_expander(SHIPPED).expand(title, seeds, phrases, misfit, allowed, seed)


class Expander:
    def __init__(self, graph: KeywordGraph, encoder: PhraseEncoder, network: GraphTransformer):
        self.graph, self.encoder, self._network = graph, encoder, network
        words = graph.vectors.words
        self._offered = {
            row: words[row]
            for row in np.flatnonzero(graph.keyword_counts).tolist()
            if words[row] not in _BLAND
        }

    def expand(
        self,
        title: str,
        seeds: Sequence[str],
        phrases: Sequence[Phrase],
        misfit: NDArray[np.float64],
        allowed: Mapping[str, int],
        seed: int,
    ) -> list[str]:
        if not phrases:
            return []
        random, vectors = np.random.default_rng(seed % 2**64), self.graph.vectors
        misfit = misfit.reshape(len(seeds), len(phrases))
        _, taken = linear_sum_assignment(misfit + 1e-3 * random.random(misfit.shape))
        free = np.setdiff1d(np.arange(len(phrases)), taken)

        words, costs = self._predictions(title, seeds, phrases, allowed)
        words += [""] * len(free)
        costs = np.vstack([costs, np.full((len(free), len(phrases)), _NO_WORD_NATS)])
        # Gumbel noise makes the cheapest assignment a sample without replacement.
        noisy = costs[:, free] - _TEMPERATURE * random.gumbel(size=(len(words), 1))
        _, chosen = linear_sum_assignment(noisy.T)

        keywords = [*seeds, *(words[i] for i in chosen)]
        heads = [
            max(vectors.rows(word), key=lambda row: vectors.weights[row], default=UNKNOWN)
            for word in keywords
        ]
        order = best_order(
            np.argsort(np.concatenate([taken, free])),
            np.vstack([misfit, _STORYLINE_WEIGHT * costs[chosen]]),
            _STORYLINE_WEIGHT * self.graph.storyline(heads).astype(np.float64),
        )
        return [keywords[i] for i in order]

    def _predictions(
        self,
        title: str,
        seeds: Sequence[str],
        phrases: Sequence[Phrase],
        allowed: Mapping[str, int],
    ) -> tuple[list[str], NDArray[np.float64]]:
        """The words that belong, and the cost of each on each phrase."""
        vectors = self.graph.vectors
        theme = Theme(
            self.graph, vectors.rows(title), list(map(vectors.rows, dict.fromkeys(seeds)))
        )
        sung = {word for seed in seeds for word in seed.lower().split()}
        spellings = {
            row: spelling
            for row, word in self._offered.items()
            for spelling in (word.capitalize(), word)
            if spelling in allowed and word not in sung
        }
        is_usable = np.isin(np.arange(len(vectors.words)), list(spellings))
        candidates = theme.candidates(is_usable, len(phrases))
        belonging = theme.belonging[candidates, None]
        if not (belonging >= _LEAST_BELONGING).any():
            return [], np.zeros((0, len(phrases)))

        graphs = Batch.from_data_list([theme.subgraph(candidates, self.encoder.embed(phrases))])
        with torch.inference_mode():
            costs = -self._network(graphs).double().numpy().T - _BELONGING_NATS * belonging
        words = [spellings[row] for row in candidates]
        room = np.array([len(phrase.slots) - _ROOM_FOR_OTHER_WORDS for phrase in phrases])
        fits = np.array([allowed[word] for word in words])[:, None] <= room
        return words, np.where(fits & (belonging >= _LEAST_BELONGING), costs, np.inf)


@cache
def load_expander(folder: Path) -> Expander:
    graph = KeywordGraph.load(folder)
    encoder = with_weights(PhraseEncoder(), folder / PHRASE_WEIGHTS)
    network = with_weights(GraphTransformer(graph.vectors.table.shape[1]), folder / GRAPH_WEIGHTS)
    return Expander(graph, encoder, network)
