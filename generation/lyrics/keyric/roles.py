"""One pretrained model in three roles, each through a small low-rank adapter.

The generator's adapter is added into the weights, and the other two sit on the result.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import nn

from generation.lyrics.keyric.prompts import UNCOUNTED
from generation.lyrics.low_rank import adapted, layers_of, low_ranks_for

REMIND_EVERY = 2  # layers


@dataclass(frozen=True)
class Design:
    name: str
    rank: int
    depth: float = 1.0  # the share of the model's layers that it runs
    adapted: float = 1.0  # the share of those, from the top, that its adapter changes
    counts_down: bool = False
    verdicts: int = 0


GENERATOR = Design("generator", rank=8, counts_down=True)
# The guider reads every draft twice, so it is shallow, as GeDi's own is smaller than its writer.
GUIDER = Design("guider", rank=8, depth=0.2)
JUDGE = Design("judge", rank=4, adapted=0.5, verdicts=2)


class Adapter(nn.Module):
    """All that is trained for one role."""

    def __init__(self, model: Any, design: Design) -> None:
        super().__init__()
        self.design = design
        layers = layers_of(model.base_model)
        self.depth = max(round(design.depth * len(layers)), 1)
        changed = range(int(self.depth * (1 - design.adapted)), self.depth)
        self.low_ranks = low_ranks_for(model, changed, design.rank)
        width = model.get_input_embeddings().embedding_dim
        counts = (UNCOUNTED + 1) * design.counts_down
        self.countdown = nn.Parameter(torch.zeros(counts, width))
        # Told only at its input, the model is often out by a syllable, and pads the line.
        self.reminders = nn.Parameter(torch.zeros(counts, len(layers[::REMIND_EVERY]), width))
        self.verdicts = nn.Parameter(torch.zeros(width, design.verdicts))

    @property
    def to_odds(self) -> torch.Tensor:
        """From a state to the log-odds that a line is sound, and that it shows a word's meaning."""
        return self.verdicts / math.sqrt(len(self.verdicts))


class Role(nn.Module):
    """Shares the model's weights. With no adapter it is the model as it came."""

    def __init__(self, model: Any, adapter: Adapter | None = None) -> None:
        super().__init__()
        self.adapter, self.head = adapter, model.get_output_embeddings()
        self.body = adapted(model, nn.ModuleDict() if adapter is None else adapter.low_ranks)
        if adapter is not None:
            del layers_of(self.body)[adapter.depth :]
        if adapter is not None and adapter.design.counts_down:
            for at, layer in enumerate(layers_of(self.body)[::REMIND_EVERY]):
                layer.get_submodule("mlp").register_forward_pre_hook(partial(self._remind, at))

    def forward(self, pieces: torch.Tensor, **options: Any) -> torch.Tensor:
        """From rows of pieces to their last hidden states."""
        tokens, counts = pieces.unbind(-1)
        inputs = self.body.get_input_embeddings()(tokens)
        if self.adapter is not None and self.adapter.design.counts_down:
            inputs = inputs + self.adapter.countdown[counts].to(inputs.dtype)
            self._reminders = self.adapter.reminders[counts].to(inputs.dtype).unbind(-2)
        hidden: torch.Tensor = self.body(inputs_embeds=inputs, **options).last_hidden_state
        return hidden

    def _remind(self, at: int, _: nn.Module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        return inputs[0] + self._reminders[at]

    def log_probabilities(self, hidden: torch.Tensor) -> torch.Tensor:
        rows: torch.Tensor = self.head(hidden).log_softmax(-1, dtype=torch.float32)
        return rows
