"""The Mandarin figures that need no labels, with the paper's own (section 5)."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForMaskedLM

from generation.benchmarks.lyrics.figures import Share, checks_of, other_words
from generation.benchmarks.lyrics.report import Lyrics
from generation.benchmarks.misheard import errors, hear_song
from generation.lyrics.check import set_to_notes
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.lyrics.scansion.model import MODEL
from generation.pipeline import Plan, perform_song, song_of
from generation.pretrained import Pretrained
from generation.progress import silent
from generation.training.keyric.embedding import embed

MEANS = ("topic fit", "variation", "bits a character")
_SUNG = 5  # songs
_ENCODER = Pretrained(
    "multilingual sentence encoder",
    "WORDSONG_MULTILINGUAL_ENCODER",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    TRANSFORMER_FILES,
)


def of_the_songs(
    graded: Mapping[str, str], songs: Lyrics, plans: Sequence[Plan]
) -> Iterator[Share]:
    for lines, plan in zip(songs, plans, strict=True):
        yield from against_the_tune(lines, plan, graded)
    keywords = embed([" ".join(plan.brief.targets) for plan in plans], _ENCODER)
    yield "topic fit", float((keywords * _vectors(songs)).sum()), len(songs)
    for lines, plan in list(zip(songs, plans, strict=True))[:_SUNG]:
        pairs = zip(lines, plan.arrangement.phrases, strict=True)
        song = song_of(plan.brief, [set_to_notes(*pair, plan.brief) for pair in pairs])
        heard = hear_song(song, perform_song(song, plan.arrangement, silent).vocal)
        yield from (("misheard", *errors(*pair)) for pair in zip(lines, heard, strict=True))


def against_the_tune(
    lines: Sequence[str], plan: Plan, graded: Mapping[str, str]
) -> Iterator[Share]:
    """`graded` is an outside list of levels, which has no compounds such as 一个."""
    checks = checks_of(lines, plan)
    yield from (("contour violation", c.clashes, c.syllable_count) for c in checks.values())
    for word in other_words(checks):
        yield "listed at the level", graded.get(word, "HSK9") <= plan.brief.level, 1


def of_the_text(songs: Lyrics) -> Iterator[Share]:
    vectors = _vectors(songs)
    cosines = (vectors @ vectors.T)[np.triu_indices(len(songs), 1)]
    yield "variation", float(cosines.sum()), len(cosines)
    yield from (("bits a character", _bits(line), len(line) - 1) for song in songs for line in song)


def read_levels(path: Path) -> dict[str, str]:
    """The 2021 HSK list: each word's easiest level."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: row["Level"], reverse=True)
    return {word: f"HSK{row['Level'][0]}" for row in rows for word in row["Simplified"].split("|")}


def _vectors(songs: Lyrics) -> Any:
    return embed(["".join(lines) for lines in songs], _ENCODER)


@torch.inference_mode()
def _bits(line: str) -> float:
    """Pseudo-perplexity under BERT as published: each character is hidden in turn."""
    model, tokenizer = _bert()
    tokens = torch.tensor(tokenizer.convert_tokens_to_ids(["[CLS]", *line, "[SEP]"]))
    is_hidden = torch.eye(len(tokens), dtype=torch.bool)[1:-2]
    hidden = model.bert(tokens.where(~is_hidden, tokenizer.mask_token_id)).last_hidden_state
    predicted = model.cls(hidden[is_hidden]).float().log_softmax(-1)
    return -float(predicted.gather(1, tokens[1:-2, None]).sum() / np.log(2))


@cache
def _bert() -> tuple[Any, Any]:
    return load_transformer(AutoModelForMaskedLM, MODEL.folder(silent))
