"""M-scansion by a small GPT-2 that completes a melody with its symbols (section 3.2.4)."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from transformers import GPT2Config, GPT2LMHeadModel

from generation.lyrics.scansion.melody.relative import RELATIVE_PITCHES, relative
from generation.lyrics.scansion.melody.shipped import SHIPPED
from generation.lyrics.scansion.symbols import SYMBOLS, Scansion, opening_symbols
from generation.lyrics.weights import with_weights

WEIGHTS = "gpt2.safetensors"
_POSITIONS = 32
# The first tokens are the pitches. `None` asks for a scansion in that many heights.
_NAMES = [(heights, symbol) for heights in SYMBOLS for symbol in (None, *SYMBOLS[heights])]
TOKENS = {name: token for token, name in enumerate(_NAMES, RELATIVE_PITCHES)}


def new_network() -> Any:
    config = GPT2Config(
        vocab_size=RELATIVE_PITCHES + len(TOKENS),
        n_positions=_POSITIONS,
        n_embd=64,
        n_layer=2,
        n_head=4,
        activation_function="gelu",
        attn_pdrop=0.0,
        embd_pdrop=0.0,
        resid_pdrop=0.0,
        bos_token_id=None,
        eos_token_id=None,
        tie_word_embeddings=False,
        use_cache=False,
    )
    return GPT2LMHeadModel(config)


def next_symbols(network: Any, melodies: torch.Tensor, so_far: torch.Tensor) -> torch.Tensor:
    """The logits after each token of `so_far`, which follows the melody.

    A token also carries the pitch and position of the note that it must label, which a network
    of this size would otherwise spend most of its training learning to find.
    """
    notes, done = melodies.shape[1], so_far.shape[1]
    tokens = torch.cat([melodies, so_far], dim=1)
    places = torch.cat([torch.arange(notes), torch.arange(done)]).clamp(max=_POSITIONS - 1)
    logits: torch.Tensor = network(
        input_ids=tokens,
        token_type_ids=torch.cat([melodies, melodies[:, :done]], dim=1),
        position_ids=places.to(tokens.device).expand_as(tokens),
        # Without a mask, transformers takes positions that start again for a new sequence.
        attention_mask=torch.ones_like(tokens),
        logits_to_keep=done,
    ).logits
    return logits


@torch.inference_mode()
def scan(pitches: Sequence[int], heights: int, folder: Path = SHIPPED) -> Scansion:
    network, melody = _load(folder), torch.tensor([relative(pitches)])
    scansion: list[int] = []
    for _ in pitches:
        so_far = torch.tensor([[TOKENS[heights, symbol] for symbol in (None, *scansion)]])
        logits = next_symbols(network, melody, so_far)[0, -1].tolist()
        allowed = SYMBOLS[heights] if scansion else opening_symbols(heights)
        scansion.append(max((logits[TOKENS[heights, symbol]], symbol) for symbol in allowed)[1])
    return tuple(scansion)


@cache
def _load(folder: Path) -> Any:
    return with_weights(new_network(), folder / WEIGHTS)
