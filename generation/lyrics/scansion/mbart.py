"""The mBART (section 4), which translates a pseudo-melody into a line, a character at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from generation.lyrics.scansion.asks import Ask


@dataclass(frozen=True)
class Translator:
    """Any mBART whose tokenizer has a token for each character and each cue."""

    model: Any
    tokenizer: Any

    def ids(self, signs: Iterable[str]) -> list[int]:
        return [self._vocabulary.get(sign, self.tokenizer.unk_token_id) for sign in signs]

    def encode(self, sources: Sequence[tuple[str, str, Ask]]) -> tuple[torch.Tensor, torch.Tensor]:
        """From each title, line before and ask, to the encoder's states and their mask."""
        end = self.tokenizer.eos_token
        rows = [[*title, end, *before, end, *ask.pseudo_melody] for title, before, ask in sources]
        tokens = self.padded([self.ids(row) for row in rows])
        mask = tokens != self.tokenizer.pad_token_id
        return self.model.get_encoder()(tokens, mask).last_hidden_state, mask

    def decode(
        self, encoded: tuple[torch.Tensor, torch.Tensor], lines: Sequence[tuple[Ask, str]]
    ) -> torch.Tensor:
        """The decoder's state before each character of each line, and after its last.

        The paper's model often loses count, so each input also carries the ask's cues.
        """
        rows = [
            [
                self.ids((sign, *ask.cues(line[:at])))
                for at, sign in enumerate((self.tokenizer.eos_token, *line))
            ]
            for ask, line in lines
        ]
        decoder = self.model.get_decoder()
        states, mask = (part.expand(len(lines), *part.shape[1:]) for part in encoded)
        hidden: torch.Tensor = decoder(
            inputs_embeds=decoder.embed_tokens(self.padded(rows)).sum(-2),
            encoder_hidden_states=states,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        return hidden

    def log_probabilities(self, hidden: torch.Tensor) -> torch.Tensor:
        rows: torch.Tensor = self.model.lm_head(hidden).float().log_softmax(-1)
        return rows

    def padded(self, rows: Sequence[Any]) -> torch.Tensor:
        tensors = list(map(torch.tensor, rows))
        return pad_sequence(tensors, True, self.tokenizer.pad_token_id).to(self.model.device)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return dict(self.tokenizer.get_vocab())
