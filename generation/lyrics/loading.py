"""Loading a transformers model in the form that suits this processor."""

from pathlib import Path
from typing import Any

import torch
import transformers

TRANSFORMER_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")


def load_transformer(model_class: Any, folder: Path, is_large: bool = False) -> tuple[Any, Any]:
    """A model and its tokenizer.

    bf16 is fastest where the processor has it. Elsewhere it is slower than fp32, but a large model
    in fp32 does not fit a laptop's memory, so its weights become 8-bit.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    native = has_bf16()
    dtype = torch.bfloat16 if native or is_large else torch.float32
    model = model_class.from_pretrained(folder, dtype=dtype).eval()
    if is_large and not native:
        for parent in list(model.modules()):
            for name, layer in parent.named_children():
                if isinstance(layer, torch.nn.Linear):
                    setattr(parent, name, EightBitLinear(layer))
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def has_bf16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


class EightBitLinear(torch.nn.Module):
    """Only the weights are rounded: SmolLM2's activations have outliers that 8 bits would ruin."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        weight = layer.weight.detach().float()
        self.scales = (weight.abs().amax(dim=1) / 127).clamp(min=1e-8).bfloat16()
        self.levels = (weight / self.scales[:, None]).round().clamp(-127, 127).to(torch.int8)
        self.bias = layer.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1]).contiguous()
        outputs = torch._weight_int8pack_mm(rows, self.levels, self.scales)
        outputs = outputs.reshape(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs + self.bias
