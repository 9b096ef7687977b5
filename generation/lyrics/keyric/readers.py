"""A trained role in the form in which it writes: compiled if it is a Llama, as SmolLM2 is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import torch
from transformers import DynamicCache

from generation.lyrics.graph import Compiled, Floats, Graph
from generation.lyrics.keyric.prompts import Piece
from generation.lyrics.keyric.roles import REMIND_EVERY, Role
from generation.lyrics.low_rank import weight_of
from generation.lyrics.tree import Past, Reader

_LONGEST_TEXT = 2_048


@torch.no_grad()
def readers_for(roles: Sequence[Role]) -> list[Reader[Piece]]:
    """The roles are of one model, and share its head."""
    config = roles[0].body.config
    is_plain_llama = config.model_type == "llama" and config.hidden_act == "silu"
    if not is_plain_llama or config.attention_bias or config.mlp_bias:
        return list(map(AnyModel, roles))
    graph = Graph()
    logits = graph.product(graph.input(), roles[0].head.weight)
    head = graph.finish([graph.op("LogSoftmax", logits)])
    words = roles[0].body.embed_tokens.weight.float().numpy(force=True)
    return [Llama(role, words, head) for role in roles]


@dataclass(frozen=True)
class AnyModel:
    role: Role

    @torch.inference_mode()
    def read(
        self, pieces: Sequence[Piece], positions: Sequence[int], mask: Floats, past: Past
    ) -> tuple[Floats, Past]:
        cache = DynamicCache(past or None)
        hidden = self.role(
            torch.tensor([pieces]),
            attention_mask=torch.from_numpy(mask).to(self.role.body.dtype)[None, None],
            position_ids=torch.tensor([positions]),
            past_key_values=cache,
            use_cache=True,
        )
        return hidden[0].float().numpy(), list(cache)

    @torch.inference_mode()
    def log_probabilities(self, hidden: Floats) -> Floats:
        states = torch.from_numpy(hidden).to(self.role.body.dtype)
        return self.role.log_probabilities(states).numpy()


class Llama:
    def __init__(self, role: Role, words: Floats, head: Compiled) -> None:
        body, adapter, graph = role.body, role.adapter, Graph()
        self._head, self._words = head, words
        config, whole_numbers = body.config, onnx.TensorProto.INT64
        rows, counts, positions = graph.input(), *map(graph.input, [whole_numbers] * 2)
        mask = graph.op("Tile", graph.input(), [body.layers[0].self_attn.num_key_value_groups, 1])
        angles = body.rotary_emb(torch.zeros(1), torch.arange(_LONGEST_TEXT)[None])
        turns = [graph.op("Gather", half[0].chunk(2, -1)[0], positions) for half in angles]
        counts_down = adapter is not None and adapter.design.counts_down
        if adapter is not None and counts_down:
            rows = graph.op("Add", rows, graph.op("Gather", adapter.countdown, counts))

        def normed(rows: str, norm: Any) -> str:
            return graph.op("RMSNormalization", rows, norm.weight, epsilon=config.rms_norm_eps)

        def through(rows: str, *layers: Any) -> list[str]:
            return graph.products(rows, [weight_of(layer) for layer in layers])

        present = []
        for at, layer in enumerate(body.layers):
            own, mlp = layer.self_attn, layer.mlp
            inputs = normed(rows, layer.input_layernorm)
            queries, keys, values = through(inputs, own.q_proj, own.k_proj, own.v_proj)
            heads = config.num_attention_heads, config.num_key_value_heads
            queries = graph.op("RotaryEmbedding", queries, *turns, num_heads=heads[0])
            keys = graph.op("RotaryEmbedding", keys, *turns, num_heads=heads[1])
            attended, *kept = graph.attention(queries, keys, values, mask, *heads, own.head_dim)
            present += kept
            rows = graph.op("Add", rows, *through(attended, own.o_proj))
            inputs = normed(rows, layer.post_attention_layernorm)
            if adapter is not None and counts_down and at % REMIND_EVERY == 0:
                reminder = graph.op("Gather", adapter.reminders[:, at // REMIND_EVERY], counts)
                inputs = graph.op("Add", inputs, reminder)
            gate, up = through(inputs, mlp.gate_proj, mlp.up_proj)
            gated = graph.op("Mul", graph.op("Mul", gate, graph.op("Sigmoid", gate)), up)
            rows = graph.op("Add", rows, *through(gated, mlp.down_proj))
        self._body = graph.finish([normed(rows, body.norm), *present])

    def read(
        self, pieces: Sequence[Piece], positions: Sequence[int], mask: Floats, past: Past
    ) -> tuple[Floats, Past]:
        tokens, counts = np.array(pieces).T[:, None]
        hidden, *present = self._body(
            self._words[tokens], counts, np.array([positions]), mask, *past
        )
        return hidden[0], present

    def log_probabilities(self, hidden: Floats) -> Floats:
        rows: Floats = self._head(hidden)[0][0]
        return rows
