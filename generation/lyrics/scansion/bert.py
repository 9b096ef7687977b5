"""BERT in two roles, each through a small adapter: a writer from left to right, and a judge.

BERT knows only how to fill a mask. So the writer puts one after the text so far, which carries
the cues, and lets each piece see only what is before it.

    [CLS]喂小鸡[SEP]院子：早上我去院子里。饿：小鸡都[MASK]
"""

import math
import re
from collections.abc import Iterable
from typing import Any

import torch
from torch import nn

from generation.lyrics.low_rank import layers_of, low_ranks_for
from generation.lyrics.scansion.asks import COMMA, CUES, MARKS, Ask
from generation.lyrics.search import Tokens

Piece = tuple[int, ...]
"""A token, then the number of each of its cues."""
Pieces = tuple[Piece, ...]

_WRITER_RANK, _JUDGE_RANK = 16, 8
_NUMBERS = {cue: number for number, cue in enumerate(CUES)}
_UNCUED = (0,) * len(Ask("", 1).cues(""))


class Alphabet:
    """The tokens that a line can hold, numbered anew. The first stands for all others."""

    def __init__(self, tokenizer: Any) -> None:
        ids = tokenizer.get_vocab()
        signs = sorted(token for token in ids if re.fullmatch("[\u3400-\u9fff]", token))
        self.signs = ["□", "[CLS]", "[SEP]", "[MASK]", *f"：{COMMA}{MARKS}", *signs]
        self.ids = torch.tensor(tokenizer.convert_tokens_to_ids(self.signs))
        self._numbers = {sign: number for number, sign in enumerate(self.signs)}

    def encode(self, signs: Iterable[str]) -> Tokens:
        return tuple(self._numbers.get(sign, 0) for sign in signs)

    def pieces(self, signs: Iterable[str]) -> Pieces:
        return tuple((token, *_UNCUED) for token in self.encode(signs))

    def framed(self, text: str) -> Pieces:
        return self.pieces(["[CLS]", *text, "[SEP]"])

    def line(self, keyword: str, text: str) -> Pieces:
        return self.pieces(f"{keyword}：{text}")

    def mask(self, ask: Ask, so_far: str) -> Piece:
        return self._numbers["[MASK]"], *(_NUMBERS[cue] for cue in ask.cues(so_far))


class WriterAdapter(nn.Module):
    def __init__(self, model: Any, alphabet: Alphabet) -> None:
        super().__init__()
        layers = range(len(layers_of(model)))
        self.low_ranks = low_ranks_for(model, layers, _WRITER_RANK)
        self.cues = nn.Embedding(len(CUES), model.config.hidden_size, padding_idx=0)
        nn.init.zeros_(self.cues.weight)
        self.bias = nn.Parameter(torch.zeros(len(alphabet.signs)))


class JudgeAdapter(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.low_ranks = low_ranks_for(model, range(len(layers_of(model))), _JUDGE_RANK)
        self.verdicts = nn.Parameter(torch.randn(model.config.hidden_size, 2) / 4)

    @property
    def to_odds(self) -> torch.Tensor:
        """From a line's mean state to the log-odds that it is sound, and that it is telling."""
        return self.verdicts / math.sqrt(len(self.verdicts))


def head_of(model: Any, alphabet: Alphabet) -> tuple[Any, torch.Tensor, torch.Tensor]:
    """BERT's last transform, and the weights and biases of the alphabet's signs alone."""
    head = model.cls.predictions
    return head.transform, head.decoder.weight[alphabet.ids], head.bias[alphabet.ids]
