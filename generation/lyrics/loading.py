"""Loading a transformers model in the form that suits this processor."""

from pathlib import Path
from typing import Any

import torch
import transformers

TRANSFORMER_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_LARGE_BYTES = 10**9


def load_transformer(model_class: Any, folder: Path, **options: Any) -> tuple[Any, Any]:
    """A model and its tokenizer.

    bf16 is fastest where the processor has it. Elsewhere it is slower than fp32, but a large model
    in fp32 does not fit a laptop's memory.
    """
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    is_large = (folder / "model.safetensors").stat().st_size > _LARGE_BYTES
    dtype = torch.bfloat16 if has_bf16() or is_large else torch.float32
    model = model_class.from_pretrained(folder, dtype=dtype, **options).eval().requires_grad_(False)
    return model, transformers.AutoTokenizer.from_pretrained(folder)


def has_bf16() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
