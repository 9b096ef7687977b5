"""Trains the compact mBART from scratch, or fine-tunes any mBART checkpoint."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from torch.nn.functional import nll_loss
from transformers import (
    AutoTokenizer,
    MBartConfig,
    MBartForConditionalGeneration,
    PreTrainedTokenizerFast,
)

from generation.errors import ModelError, WordsongError
from generation.lyrics.corpus import CorpusSong
from generation.lyrics.loading import has_bf16
from generation.lyrics.scansion.asks import CUES, Ask
from generation.lyrics.scansion.mbart import Translator
from generation.lyrics.scansion.model import MBART
from generation.training.batches import sorted_batches
from generation.training.loop import DEVICE, fit, training_in
from generation.training.scansion.examples import lessons_from, plain_sentences, training_songs

Pair = tuple[tuple[str, str, Ask], str]
"""A title, the line before and an ask; and the line that answers them."""

_LINES_IN_A_BATCH = 64
_PASSES = 3
_RATE, _FINE_TUNING_RATE = 2e-3, 5e-5
_RAREST = 2  # uses of a character


def train(sources: Sequence[Path]) -> Path:
    """The sources are the folder of the corpora, then any checkpoint to start from."""
    checkpoint = str(sources[1]) if sources[1:] else ""
    if checkpoint and MBART.is_shipped:
        raise WordsongError(f"Set {MBART.variable} to a folder for the fine-tuned mBART.")
    songs = [*plain_sentences(sources[0]), *training_songs()]
    with training_in(MBART.folder) as folder:
        train_mbart(songs, checkpoint, folder)
    return MBART.folder


def train_mbart(songs: Sequence[CorpusSong], checkpoint: str, folder: Path) -> None:
    torch.manual_seed(0)
    uses = Counter("".join(song.title + "".join(x.text for x in song.lines) for song in songs))
    signs = [*CUES, *sorted(sign for sign, count in uses.items() if count >= _RAREST)]
    translator = _pretrained(checkpoint, signs) if checkpoint else _compact(signs)
    model, rng = translator.model.to(DEVICE), random.Random(0)
    batches = [
        batch
        for _ in range(_PASSES)
        for batch in sorted_batches(pairs_from(songs, rng), _size, _LINES_IN_A_BATCH)
    ]
    rate = _FINE_TUNING_RATE if checkpoint else _RATE
    fit(model, batches, lambda batch: loss(translator, batch), rate, folder / "mbart.pt")
    model.half().save_pretrained(folder)
    translator.tokenizer.save_pretrained(folder)


def pairs_from(songs: Sequence[CorpusSong], rng: random.Random) -> list[Pair]:
    return [
        ((lesson.title, lesson.lines[at - 1][1] if at else "", ask), line)
        for lesson in lessons_from(songs, rng)
        for at, (ask, line) in enumerate(lesson.lines)
    ]


def loss(translator: Translator, batch: Sequence[Pair]) -> torch.Tensor:
    answers = translator.padded([translator.ids(line) for _, line in batch])
    is_text = answers != translator.tokenizer.pad_token_id
    with torch.autocast(DEVICE.type, enabled=has_bf16()):
        encoded = translator.encode([source for source, _ in batch])
        hidden = translator.decode(encoded, [(ask, line[:-1]) for (*_, ask), line in batch])
        return nll_loss(translator.log_probabilities(hidden[is_text]), answers[is_text])


def _size(pair: Pair) -> int:
    (title, before, ask), line = pair
    return len(title) + len(before) + len(ask.pseudo_melody) + 2 * len(line)


def _compact(signs: Sequence[str]) -> Translator:
    ids = {sign: at for at, sign in enumerate(["<s>", "<pad>", "</s>", "<unk>", *signs])}
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(WordLevel(ids, "<unk>")),
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    config = MBartConfig(
        vocab_size=len(ids),
        d_model=192,
        encoder_layers=1,
        decoder_layers=3,
        encoder_attention_heads=3,
        decoder_attention_heads=3,
        encoder_ffn_dim=384,
        decoder_ffn_dim=512,
        max_position_embeddings=192,
        dropout=0.0,
        attn_implementation="eager",
    )
    return Translator(MBartForConditionalGeneration(config), tokenizer)


def _pretrained(checkpoint: str, signs: Sequence[str]) -> Translator:
    try:
        model = MBartForConditionalGeneration.from_pretrained(checkpoint, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    except (OSError, ValueError) as error:
        raise ModelError(f"No mBART could be loaded from {checkpoint}.") from error
    known = tokenizer.get_vocab()
    tokenizer.add_tokens([sign for sign in signs if sign not in known])
    model.resize_token_embeddings(len(tokenizer))
    return Translator(model, tokenizer)
