"""Trains BERT's two adapters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, linear
from torch.nn.utils.rnn import pad_sequence

from generation.lyrics.low_rank import adapted
from generation.lyrics.scansion.bert import Alphabet, JudgeAdapter, WriterAdapter, head_of
from generation.training.batches import sorted_batches
from generation.training.graded import JudgedLine, wanted_verdicts
from generation.training.loop import DEVICE, fit
from generation.training.scansion.examples import Lesson

_LINES_IN_A_BATCH = 32
_PADDING = -100


class Pupil:
    def __init__(self, model: Any, alphabet: Alphabet, adapter: WriterAdapter) -> None:
        self._alphabet, self._adapter = alphabet, adapter
        self._body, self._ids = adapted(model, adapter.low_ranks), alphabet.ids.to(DEVICE)
        self._head = head_of(model, alphabet)

    def teach(self, lessons: Sequence[Lesson], rate: float, checkpoint: Path) -> None:
        count = _LINES_IN_A_BATCH // len(lessons[0].lines)
        batches = sorted_batches(lessons, lambda one: sum(len(t) for _, t in one.lines), count)
        fit(self._adapter, batches, self.loss, rate, checkpoint)

    def loss(self, batch: Sequence[Lesson]) -> torch.Tensor:
        """A song and a mask for each of its characters are read in one pass."""
        pieces, positions, answers = (
            pad_sequence(list(map(torch.tensor, part)), True, padding).to(DEVICE)
            for part, padding in zip(
                zip(*map(self._laid_out, batch), strict=True), (0, 0, _PADDING), strict=True
            )
        )
        is_mask, order = answers != _PADDING, torch.arange(answers.shape[1], device=DEVICE)
        is_earlier = (positions[:, None] < positions[..., None]) & (order < order[:, None])
        sees = (is_earlier & ~is_mask[:, None]) | (order == order[:, None])
        words = self._body.embeddings.word_embeddings(self._ids[pieces[..., 0]])
        hidden = self._body(
            inputs_embeds=words + self._adapter.cues(pieces[..., 1:]).sum(-2).to(words.dtype),
            attention_mask=sees[:, None].to(words.dtype).log(),
            position_ids=positions,
        ).last_hidden_state
        transform, weight, bias = self._head
        logits = linear(transform(hidden[is_mask]), weight, bias).float() + self._adapter.bias
        return cross_entropy(logits, answers[is_mask])

    def _laid_out(self, lesson: Lesson) -> tuple[list[Any], list[int], list[int]]:
        """The text, then the masks; each one's place in the text; and what each mask hides."""
        text, masks, places = list(self._alphabet.framed(lesson.title)), [], list[int]()
        for ask, line in lesson.lines:
            text += self._alphabet.line(ask.keyword, line)
            masks += [self._alphabet.mask(ask, line[:at]) for at in range(len(line))]
            places += range(len(text) - len(line), len(text))
        answers = [_PADDING] * len(text) + [text[place][0] for place in places]
        return text + masks, [*range(len(text)), *places], answers


def teach_judge(
    model: Any,
    alphabet: Alphabet,
    adapter: JudgeAdapter,
    lines: Sequence[JudgedLine],
    rate: float,
    checkpoint: Path,
) -> None:
    body = adapted(model, adapter.low_ranks)

    def loss_of(batch: Sequence[JudgedLine]) -> torch.Tensor:
        rows = [alphabet.ids[[piece[0] for piece in alphabet.framed(one.text)]] for one in batch]
        tokens = pad_sequence(rows, batch_first=True).to(DEVICE)
        is_text = pad_sequence(list(map(torch.ones_like, rows)), batch_first=True).to(DEVICE)
        hidden = body(tokens, attention_mask=is_text).last_hidden_state.float()
        means = (hidden * is_text[..., None]).sum(1) / is_text.sum(1, keepdim=True)
        wanted = wanted_verdicts([one.grade for one in batch])
        return binary_cross_entropy_with_logits(means @ adapter.to_odds, wanted)

    batches = sorted_batches(lines, lambda line: len(line.text), _LINES_IN_A_BATCH)
    fit(adapter, batches, loss_of, rate, checkpoint)
