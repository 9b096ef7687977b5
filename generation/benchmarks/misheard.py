"""What whisper-small hears in a solo vocal, line by line and with no prompt."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from scipy.signal import resample_poly
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from generation.audio import SAMPLE_RATE, Samples
from generation.language.mandarin import simplified
from generation.lyrics.loading import TRANSFORMER_FILES, load_transformer
from generation.pretrained import Pretrained
from generation.progress import silent
from generation.song import Song

MODEL = Pretrained(
    "listener",
    "WORDSONG_LISTENER_MODEL",
    "openai/whisper-small",
    (*TRANSFORMER_FILES, "preprocessor_config.json", "generation_config.json"),
)
_LISTENER_RATE = 16_000
_CONSONANTS_S = 0.15  # a line's first consonants come before its first note


@cache
def _listener() -> tuple[Any, Any]:
    folder = MODEL.folder(silent)
    model, _ = load_transformer(WhisperForConditionalGeneration, folder)
    return model, WhisperProcessor.from_pretrained(folder)


def hear_song(song: Song, vocal: Samples) -> list[str]:
    starts_s = [line.start - _CONSONANTS_S for line in song.lines]
    ends_s = [
        min(line.end + 0.3, next_s)
        for line, next_s in zip(song.lines, [*starts_s[1:], np.inf], strict=True)
    ]
    clips = [
        vocal[round(start_s * SAMPLE_RATE) : round(end_s * SAMPLE_RATE)]
        for start_s, end_s in zip(starts_s, ends_s, strict=True)
    ]
    return hear(clips, song.language)


@torch.inference_mode()
def hear(clips: Sequence[Samples], language: str) -> list[str]:
    model, processor = _listener()
    sounds = [resample_poly(clip, _LISTENER_RATE, SAMPLE_RATE) for clip in clips]
    features = processor(sounds, sampling_rate=_LISTENER_RATE, return_tensors="pt").input_features
    tokens = model.generate(
        features.to(model.dtype), language=language, task="transcribe", max_new_tokens=40
    )
    return [text.strip() for text in processor.batch_decode(tokens, skip_special_tokens=True)]


def errors(sung: str, heard: str) -> tuple[int, int]:
    """Edits from what was sung to what was heard, and what was sung: in words, or characters."""
    expected, found = (
        re.findall(r"[a-z0-9']+|\w", simplified(text).lower()) for text in (sung, heard)
    )
    row = list(range(len(found) + 1))
    for i, unit in enumerate(expected, 1):
        above, row = row, [i]
        for j, other in enumerate(found):
            row.append(min(above[j] + (unit != other), above[j + 1] + 1, row[j] + 1))
    return row[-1], len(expected)
