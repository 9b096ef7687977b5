"""Low-rank adapters (LoRA) on the linear layers of a pretrained model."""

import copy
from collections.abc import Callable
from typing import Any

import torch
from torch import nn


class LowRank(nn.Module):
    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(rank, inputs) / inputs**0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs @ self.down.T.to(inputs.dtype) @ self.up.T.to(inputs.dtype)


class _Adapted(nn.Module):
    def __init__(self, layer: nn.Module, low_rank: nn.Module) -> None:
        super().__init__()
        self.layer, self.low_rank = layer, low_rank

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs: torch.Tensor = self.layer(inputs) + self.low_rank(inputs)
        return outputs


def low_ranks_for(model: Any, layers: range, rank: int) -> nn.ModuleDict:
    return nn.ModuleDict(
        {
            _key(at, name): LowRank(part.in_features, part.out_features, rank)
            for at in layers
            for name, part in layers_of(model.base_model)[at].named_modules()
            if hasattr(part, "in_features")
        }
    )


def adapted(model: Any, low_ranks: nn.ModuleDict) -> Any:
    """The model's body with the low ranks on it. It shares the model's weights."""
    leaves = {id(part): part for part in model.modules() if not any(part.children())}
    body = copy.deepcopy(model.base_model, leaves)
    _replace(body, low_ranks, _Adapted)
    return body


@torch.no_grad()
def merge(model: Any, low_ranks: nn.ModuleDict) -> None:
    """Moves the low ranks into the model's own weights, so that other adapters sit on the sum."""

    def add(layer: nn.Module, low_rank: nn.Module) -> nn.Module:
        layer.get_parameter("weight").copy_(weight_of(_Adapted(layer, low_rank)))
        return layer

    _replace(model.base_model, low_ranks, add)
    low_ranks.clear()


def weight_of(layer: nn.Module) -> torch.Tensor:
    """A linear layer's weight, with its low rank added if it has one."""
    if not isinstance(layer, _Adapted):
        return layer.get_parameter("weight")
    up, down = map(layer.low_rank.get_parameter, ("up", "down"))
    return weight_of(layer.layer).float().addmm(up, down)


def bias_of(layer: nn.Module) -> torch.Tensor:
    return (layer.layer if isinstance(layer, _Adapted) else layer).get_parameter("bias")


def layers_of(body: nn.Module) -> nn.ModuleList:
    return next(part for part in body.modules() if isinstance(part, nn.ModuleList))


def _replace(
    body: nn.Module, low_ranks: nn.ModuleDict, make: Callable[[nn.Module, nn.Module], nn.Module]
) -> None:
    for at, layer in enumerate(layers_of(body)):
        for name, part in list(layer.named_modules()):
            if _key(at, name) in low_ranks:
                layer.set_submodule(name, make(part, low_ranks[_key(at, name)]))


def _key(layer: int, name: str) -> str:
    return f"{layer}-{name.replace('.', '-')}"
