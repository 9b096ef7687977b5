"""A causal model that scores many continuations of one prompt in one pass.

Every draft's tokens share one key-value cache, and an attention mask lets each token see only the
prompt and its own draft. So the prompt is never copied, and is read once however wide the beam.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import DynamicCache

from generation.lyrics.search import Tokens


class Decoder:
    def __init__(self, model: Any) -> None:
        self._model = model
        self._cache = DynamicCache()
        self._examples: list[int] = []
        self._length = 0  # of the whole prompt
        self._places: dict[Tokens, list[int]] = {}  # where in the cache each draft's tokens are
        self._rows: dict[Tokens, NDArray[np.float32]] = {}

    @torch.inference_mode()
    def start(self, examples: Sequence[int], song: Sequence[int]) -> None:
        """Reads a prompt. The examples are kept from call to call while they stay the same."""
        known, self._examples = self._examples == list(examples), []
        if known:
            self._cache.crop(len(examples) - self._cache.get_seq_length())
        else:
            self._cache = DynamicCache()
            self._read(examples)
        self._examples = list(examples)
        self._rows = {(): self._log_probabilities(self._read(song)[-1:])[0]}
        self._places = {(): []}
        self._length = self._cache.get_seq_length()

    @torch.inference_mode()
    def next_tokens(self, drafts: Sequence[Tokens]) -> NDArray[np.float32]:
        """Each draft is one token longer than one that was scored before."""
        if new := [draft for draft in dict.fromkeys(drafts) if draft not in self._rows]:
            used = self._cache.get_seq_length()
            mask = torch.full((len(new), used + len(new)), -torch.inf, dtype=self._model.dtype)
            mask[:, : self._length] = 0
            for row, draft in enumerate(new):
                self._places[draft] = [*self._places[draft[:-1]], used + row]
                mask[row, self._places[draft]] = 0
            hidden = self._read(
                [draft[-1] for draft in new],
                attention_mask=mask[None, None],
                position_ids=torch.tensor([[self._length + len(draft) - 1 for draft in new]]),
            )
            self._rows.update(zip(new, self._log_probabilities(hidden), strict=True))
        return np.stack([self._rows[draft] for draft in drafts])

    def _read(self, tokens: Sequence[int], **options: torch.Tensor) -> torch.Tensor:
        output = self._model.base_model(
            torch.tensor([tokens]), cache=self._cache, use_cache=True, **options
        )
        hidden: torch.Tensor = output.last_hidden_state[0]
        return hidden

    def _log_probabilities(self, hidden: torch.Tensor) -> NDArray[np.float32]:
        logits = self._model.get_output_embeddings()(hidden).float()
        rows: NDArray[np.float32] = logits.log_softmax(-1).numpy()
        return rows
